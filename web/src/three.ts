// Particles as an object in a three.js scene, drawn with its camera and tested against its depth.
import {
    Box3, BufferGeometry, type Camera, Float32BufferAttribute, type Intersection, Matrix4, Mesh, MeshBasicMaterial, Object3D, type Raycaster, Sphere,
    Vector3, type WebGLRenderer,
} from "three";
import { Player } from "./player.js";
import { Follower } from "./three-follow.js";
import { Guest } from "./three-guest.js";
import { meshOf } from "./three-shape.js";
import type { Options, Shape } from "./types.js";

export type { Player };
export type ThreeShape = Shape | Object3D;

/** A scene has far fewer shapes than this. */
const KEPT_FOLLOWERS = 64;

/** Where the particles were at one time. */
interface Survey {
    key: string;
    positions: Float32Array;
    box: Box3;
}

/** Position, turn and scale it like any object. Shapes are fitted to a size of 1 unless `fit` is "none". */
export class Motes extends Mesh {
    /** The same calls as the element's: morphTo, crumble, set, progress and so on. */
    readonly player: Player<ThreeShape>;
    /** The element's events, and "change" whenever the picture needs drawing again. */
    readonly events: EventTarget = new EventTarget();
    /** Whether the pointer pushes the particles. */
    interactive = true;
    /** How near a ray must pass to a particle, in the object's own units. Undefined follows their spacing. */
    threshold?: number;

    #guest?: Guest<ThreeShape>;
    /** The last to draw it, which may have done so before there was a guest. */
    #renderer?: WebGLRenderer;
    #survey?: Survey;
    #isInShadow = false;
    #followers: Follower[] = [];
    #poseCount = 0;

    constructor(options: Options<ThreeShape> = {}) {
        // three.js calls onBeforeRender only for an object with something to draw, so it gets three empty triangles.
        const nothing = new BufferGeometry().setAttribute("position", new Float32BufferAttribute(27, 3));
        super(nothing, new MeshBasicMaterial({ transparent: true, colorWrite: false, depthWrite: false }));
        this.frustumCulled = false;
        this.player = new Player<ThreeShape>({
            events: this.events,
            openDisplay: () => {
                this.#survey = undefined;
                return this.#guest = new Guest(this.player, this.#renderer);
            },
            toShape: (shape, { animate }) => shape instanceof Object3D ? meshOf(shape, String(animate) === "true" ? this.#follow(shape) : undefined) : shape,
        });
        // Sorting reads the geometry's bounds at every frame, so those are measured only once.
        this.events.addEventListener("ready", () => {
            this.geometry.boundingBox = this.boundingBox.clone();
            this.geometry.boundingSphere = this.geometry.boundingBox.getBoundingSphere(new Sphere());
        });
        void this.player.load(options);
    }

    #follow(object: Object3D): Follower {
        // The latest ones may still be loading.
        this.#followers = [...this.#followers.filter(({ id }, i, all) => i > all.length - KEPT_FOLLOWERS || this.player.hasLive(id)), new Follower(object)];
        return this.#followers.at(-1)!;
    }

    /** The particles take the pose that their objects have now. */
    #pose(): void {
        for (const follower of this.#followers.filter(({ id }) => this.player.hasLive(id))) {
            follower.pose(this.player.core!, performance.now() / 1000);
            this.#poseCount++;
        }
    }

    #surveyNow(): Survey {
        const { player } = this;
        const key = [player.core && this.#guest?.revision, player.time, player.clock.idle, this.#poseCount].join();
        if (this.#survey?.key === key) return this.#survey;
        const spare = this.#survey?.positions;
        const positions = player.positionsNow(spare?.length === 3 * player.placedCount ? spare : undefined);
        return this.#survey = { key, positions, box: new Box3().setFromArray(positions) };
    }

    /** Around the particles as they are now, in the object's own space; empty until it is ready. Box3.setFromObject uses it. */
    get boundingBox(): Box3 {
        return this.#surveyNow().box;
    }

    /** The corners of the box, since a precise Box3.setFromObject measures a mesh by its vertices. */
    override getVertexPosition(index: number, target: Vector3): Vector3 {
        const box = this.boundingBox;
        if (box.isEmpty()) return target.setScalar(0);
        return target.set((index & 1 ? box.max : box.min).x, (index & 2 ? box.max : box.min).y, (index & 4 ? box.max : box.min).z);
    }

    /** Where every particle is now, as x, y, z in the object's own space. They go at the start of `into`, if given. */
    getPositions(into?: Float32Array): Float32Array {
        this.#pose();
        return this.player.positionsNow(into);
    }

    /** Finds the nearest particle that the ray passes, with its `index` among the positions. */
    override raycast(raycaster: Raycaster, intersects: Intersection[]): void {
        const { positions, box } = this.#surveyNow();
        if (box.isEmpty()) return;
        const point = new Vector3();
        // As many particles spread over the box's surface would lie about half this far apart.
        const threshold = this.threshold ?? 2 * box.getSize(point).length() / Math.sqrt(positions.length / 3);
        const ray = raycaster.ray.clone().applyMatrix4(this.matrixWorld.clone().invert());
        if (!ray.intersectsBox(box.clone().expandByScalar(threshold))) return;
        let nearest: Intersection | undefined;
        for (let i = 0; i < positions.length; i += 3) {
            if (ray.distanceSqToPoint(point.fromArray(positions, i)) > threshold * threshold) continue;
            const distance = raycaster.ray.origin.distanceTo(ray.closestPointToPoint(point.clone(), point).applyMatrix4(this.matrixWorld));
            if (distance >= raycaster.near && distance <= (nearest?.distance ?? raycaster.far)) nearest = { distance, point: point.clone(), index: i / 3, object: this };
        }
        if (nearest) intersects.push(nearest);
    }

    /** A copy has the same options and time, and prepares its own particles. Moves asked for by calls are not copied. */
    override copy(source: Object3D, recursive?: boolean): this {
        Object3D.prototype.copy.call(this, source, recursive);
        if (source instanceof Motes) {
            this.interactive = source.interactive;
            this.threshold = source.threshold;
            this.player.copy(source.player);
        }
        return this;
    }

    override onBeforeRender(renderer: WebGLRenderer, _: unknown, camera: Camera): void {
        this.#renderer = renderer;
        if (!this.#isInShadow) this.#drawThrough(camera, (guest, matrix) => guest.draw(renderer, matrix, this.interactive));
    }

    override onBeforeShadow(renderer: WebGLRenderer, _: unknown, __: Camera, shadowCamera: Camera): void {
        // A WebGPURenderer calls onBeforeRender for shadows too.
        this.#isInShadow = true;
        // Before release 182, shadow maps are colours, which a depth pass does not write.
        if (renderer.getRenderTarget()?.depthTexture) this.#drawThrough(shadowCamera, (guest, matrix) => guest.drawShadow(renderer, matrix));
    }

    override onAfterShadow(): void {
        this.#isInShadow = false;
    }

    #drawThrough(camera: Camera, draw: (guest: Guest<ThreeShape>, clipFromScene: Matrix4) => void): void {
        const clipFromScene = new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse).multiply(this.matrixWorld);
        try {
            this.#pose();
            if (this.#guest && clipFromScene.determinant()) draw(this.#guest, clipFromScene);
        } catch (error) {
            this.visible = false;
            this.player.report(error);
        }
    }

    /** Frees its memory, here and on the GPU. `player.load` starts it afresh. */
    override dispose(): void {
        this.player.destroy();
        this.#survey = this.#renderer = undefined;
        // Object3D has had one only since recent releases.
        (Mesh.prototype as Partial<Mesh>).dispose?.call(this);
        this.geometry.dispose();
        (this.material as MeshBasicMaterial).dispose();
    }
}
