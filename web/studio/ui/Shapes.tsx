// The layers, each with the shapes that it goes through.
import { useSignal } from "@preact/signals";
import { Box, FolderOpen, GripVertical, ImagePlus, Layers, Plus, TriangleAlert, Type } from "lucide-preact";
import { useRef } from "preact/hooks";
import { isPlaying, seek } from "../engine/preview.js";
import { thumbnailOf } from "../engine/thumbnails.js";
import { bring } from "../intake/bring.js";
import { fromPicker } from "../intake/dropped.js";
import { addLayer, addText, moveShape, putShapes, type ShapePlace } from "../model/actions.js";
import { belongsToShape, sentence } from "../model/options.js";
import type { Asset, Options } from "../model/project.js";
import { choose, chosen, layerIndex } from "../model/selection.js";
import { arrivals } from "../model/steps.js";
import { plan, project } from "../model/store.js";
import { drag } from "./drag.js";
import { ShapeDetails } from "./ShapeDetails.js";
import { Menu, pickFiles, type Picking } from "./widgets.js";

const BUILT_IN = ["figure", "knot", "torus", "sphere", "cube", "galaxy"];

const pickShapes = (settings?: Picking) => pickFiles((files) => bring(fromPicker(files)), settings);

const ADDITIONS = [
    { label: "A logo, photo or model…", icon: ImagePlus, run: () => pickShapes() },
    { label: "A folder…", icon: FolderOpen, run: () => pickShapes({ webkitdirectory: true }) },
    { label: "Text", icon: Type, run: addText },
    ...BUILT_IN.map((name) => ({ label: sentence(name), icon: Box, run: () => putShapes([`shape:${name}`]) })),
];

export function nameOf({ shape }: Options): string {
    const name = String(shape);
    return name.startsWith("shape:") ? sentence(name.slice(6)) : name.replace(/^text:/, "").replaceAll("\\n", " ");
}

/** A layer's scale and rotation are not its shapes'. */
const inherited = (options: Options) => Object.fromEntries(Object.entries(options).filter(([key]) => belongsToShape(key) && key !== "scale" && key !== "rotation"));

/** While paused, choosing a shape shows it. */
function open({ layer, shape }: ShapePlace, isOpen: boolean): void {
    choose(layer, { shape: isOpen ? undefined : shape });
    const planned = plan.value.layers[layer];
    const step = planned.steps[arrivals(project.value.scene.layers[layer], planned).indexOf(shape)] as (typeof planned.steps)[0] | undefined;
    if (!isPlaying.value && !isOpen) seek(!shape && planned.steps.at(0)?.fromShape ? 0 : step?.end ?? 0);
}

function ShapeItem(place: ShapePlace) {
    const { scene, assets } = project.value;
    const shape = scene.layers[place.layer].shapes[place.shape];
    const { address, warnings } = thumbnailOf({ ...inherited(scene.options), ...inherited(scene.layers[place.layer].options), ...shape }, assets, `${place.layer} ${place.shape}`);
    const lastAddress = useRef(address);
    const lifted = useSignal(0);
    const missing = (assets[String(shape.shape)] as Asset | undefined)?.incomplete?.missing;
    const isOpen = layerIndex.value === place.layer && chosen.value.shape === place.shape;
    lastAddress.current = address ?? lastAddress.current;

    function lift(press: PointerEvent): void {
        const rows = [...(press.target as Element).closest("ol")!.children].map((row) => row.firstElementChild!.getBoundingClientRect());
        const landing = () => rows.filter(({ top }, i) => i !== place.shape && top < rows[place.shape].top + lifted.value).length;
        drag(press, {
            move: (_, dy) => lifted.value = dy,
            end() {
                moveShape(place, landing());
                lifted.value = 0;
            },
        });
    }

    return (
        <li class={`shape ${lifted.value ? "lifted" : ""}`} style={{ translate: `0 ${lifted.value}px` }}>
            <div>
                <button aria-expanded={isOpen} onClick={() => open(place, isOpen)}>
                    <span class="thumbnail">{lastAddress.current && <img src={lastAddress.current} alt="" draggable={false} />}</span>
                    <span class="name">{nameOf(shape)}</span>
                    {missing && <TriangleAlert class="warning" size={14} aria-label="It lacks files" />}
                </button>
                {scene.layers[place.layer].shapes.length > 1 && <span class="grip" title="Drag to reorder" onPointerDown={lift}><GripVertical size={15} /></span>}
            </div>
            {isOpen && <ShapeDetails place={place} remarks={missing ? [`It lacks ${missing.join(", ")}. Drop that here to complete it.`] : warnings} />}
        </li>
    );
}

export function Shapes() {
    const { scene: { layers }, isSample } = project.value;
    return (
        <aside class="shapes" aria-label="Shapes">
            {layers.map(({ shapes }, layer) => (
                <section key={layer} class={layer === layerIndex.value ? "chosen" : ""}>
                    <h2>{layers.length > 1 ? <button aria-pressed={layer === layerIndex.value} onClick={() => choose(layer, { shape: undefined })}>{`Layer ${layer + 1}`}</button> : "Shapes"}</h2>
                    <ol>{shapes.map((_, shape) => <ShapeItem key={shape} layer={layer} shape={shape} />)}</ol>
                    {isSample && (
                        <button class="primary wide" onClick={() => pickShapes()}>
                            <ImagePlus size={15} />
                            Use your own
                        </button>
                    )}
                    {layer === layerIndex.value && (
                        <Menu class="add" label="Add a shape" items={ADDITIONS}>
                            <Plus size={15} />
                            Add a shape to morph into
                        </Menu>
                    )}
                </section>
            ))}
            <button class="add" onClick={() => void addLayer()}>
                <Layers size={15} />
                Add a tagline layer
            </button>
        </aside>
    );
}
