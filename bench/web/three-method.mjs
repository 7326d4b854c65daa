// The usual way to morph particles in three.js: surface samples as attributes, moved in the vertex shader.
import { AdditiveBlending, BufferAttribute, BufferGeometry, PerspectiveCamera, Points, Scene, ShaderMaterial, WebGLRenderer } from "three";

/** Returns a function that draws the morph at a time from 0 to 4 s. */
export function startMorph(from, to, width, height) {
    const geometry = new BufferGeometry()
        .setAttribute("position", new BufferAttribute(from, 3))
        .setAttribute("end", new BufferAttribute(to, 3))
        .setAttribute("duration", new BufferAttribute(new Float32Array(from.length / 3).map(() => 1 + 3 * Math.random()), 1));
    const material = new ShaderMaterial({
        uniforms: { time: { value: 0 } },
        vertexShader: `attribute vec3 end; attribute float duration; uniform float time;
            void main() {
                gl_Position = projectionMatrix * modelViewMatrix * vec4(mix(position, end, min(time / duration, 1.0)), 1.0);
                gl_PointSize = 1.0;
            }`,
        fragmentShader: "void main() { gl_FragColor = vec4(0.1, 0.5, 0.4, 0.8); }",
        blending: AdditiveBlending,
        depthTest: false,
        transparent: true,
    });
    const scene = new Scene().add(new Points(geometry, material));
    const camera = new PerspectiveCamera(45, width / height, 0.1, 10);
    camera.position.z = 2;
    const renderer = new WebGLRenderer({ depth: false });
    renderer.setSize(width, height);
    document.body.append(renderer.domElement);
    return (time) => {
        material.uniforms.time.value = time;
        renderer.render(scene, camera);
    };
}
