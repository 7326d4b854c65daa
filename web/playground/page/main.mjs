// The playground sets the element's attributes, so the embed code is simply what it now has.
import "./dist/motefx.js";

const byId = (id) => document.getElementById(id);
const scene = document.querySelector("mote-scene");
const { effects, options } = await (await fetch("options.json")).json();

const OFFERED_EFFECTS = ["morph", "crumble", "scatter", "explode", "dissolve", "vortex"];
const LOOKS = {
    matter: {},
    glow: { look: "glow" },
    solid: { look: "solid" },
    ember: { look: "glow", color: "#ff3d00,#ff9e2c,#ffe9b0", bloom: 2, sparkle: 2 },
    ice: { look: "glow", color: "#2457ff,#59d8ff,#e8fbff", sparkle: 2 },
    ink: { color: "#141826", bloom: 0, sparkle: 0 },
};
const SLIDERS = [
    { key: "count", label: "Particles", stops: ["10k", "25k", "50k", "100k", "200k", "500k", "1M", "2M"], start: "200k" },
    { key: "size", label: "Size", stops: [0.3, 0.5, 0.7, 1, 1.4, 2, 3, 5], start: 1 },
    { key: "duration", label: "Seconds", stops: [0.5, 1, 1.5, 2, 3, 4, 6, 10], start: 3 },
    { key: "turbulence", label: "Turbulence", stops: [0, 0.02, 0.045, 0.08, 0.12, 0.2, 0.3], start: 0.045 },
];
const BESIDE_A_MODEL = /\.(bin|mtl)$/i;
const PICTURE = /\.(png|jpe?g|webp)$/i;

let shapes = ["shape:knot", "shape:figure", "text:motefx"];
let files = [];
let source;

function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
}

function say(text, failed = false) {
    Object.assign(byId("status"), { textContent: text, className: failed ? "failed" : "" });
}

const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("\"", "&quot;").replaceAll("<", "&lt;");
const quoted = (name) => /[\s,]/.test(name) ? name.includes("'") ? `"${name}"` : `'${name}'` : name;

function showCode() {
    const what = source ? ["src", source.name] : ["shapes", shapes.map(quoted).join(" ")];
    const attributes = [what, ...Array.from(scene.attributes, ({ name, value }) => [name, value])];
    const written = attributes.map(([name, value]) => `\n  ${name}="${escaped(value)}"`).join("");
    byId("code").textContent = `<script type="module" src="motefx.js"></script>\n<link rel="stylesheet" href="motefx.css">\n<mote-scene${written}></mote-scene>`;
    byId("copy").textContent = "Copy";
}

function setOption(key, value) {
    const name = key.replace(/[._]/g, "-");
    if (value === undefined || value === "") scene.removeAttribute(name);
    else scene.setAttribute(name, value);
    const field = byId("options").querySelector(`[name="${key}"]`);
    if (field) field.value = value ?? "";
    showCode();
}

function showShapes() {
    byId("shapes").replaceChildren(...(source ? [source.name] : shapes).map((name, index) => make("li", {}, name.replace(/^shape:/, ""), make("button", {
        textContent: "×",
        ariaLabel: `Remove ${name}`,
        onclick: () => useShapes(shapes.filter((_, i) => source || i !== index)),
    }))));
    showCode();
}

function useShapes(names, file) {
    shapes = names;
    source = file;
    showShapes();
    say(source || shapes.length ? "Preparing…" : "Add a shape, or drop a file here");
    scene.set({ shapes: source ? [] : shapes, src: source, files });
}

/** The first files replace the examples. Pictures that come with a model are its textures. */
function useFiles(list) {
    const kept = files.length ? shapes : [];
    const added = [...list];
    files = [...added, ...files];
    const sceneFile = added.find((file) => /\.(mote|json)$/i.test(file.name));
    if (sceneFile) return useShapes(shapes, sceneFile);
    const names = added.map((file) => file.name).filter((name) => !BESIDE_A_MODEL.test(name));
    const hasTextures = names.some((name) => /\.(gltf|obj|ply)$/i.test(name));
    useShapes([...kept, ...names.filter((name) => !(hasTextures && PICTURE.test(name)))]);
}

function addChoices(id, names, choose, help = () => "") {
    const buttons = names.map((name, index) => make("button", {
        textContent: name,
        title: help(name),
        ariaPressed: String(index === 0),
        onclick() {
            for (const button of buttons) button.ariaPressed = String(button === this);
            choose(name);
        },
    }));
    byId(id).append(...buttons);
}

function addSlider({ key, label, stops, start }) {
    const output = make("output", { value: "auto" });
    const input = make("input", { type: "range", max: stops.length - 1, value: stops.indexOf(start) });
    input.oninput = () => setOption(key, output.value = stops[input.value]);
    byId("sliders").append(make("label", {}, label, input, output));
}

function addOption({ key, type, choices, initial, help }) {
    const words = type === "FLAG" ? ["true", "false"] : type === "CHOICE" && choices;
    const field = words
        ? make("select", {}, new Option(`(${initial})`, ""), ...words.map((word) => new Option(word)))
        : make("input", { placeholder: initial });
    Object.assign(field, { name: key, onchange: () => setOption(key, field.value) });
    byId("options").append(make("label", { title: help }, key, field));
}

function wireTransport() {
    const label = () => byId("play").ariaLabel = scene.paused ? "Play" : "Pause";
    for (const type of ["play", "pause", "ready"]) scene.addEventListener(type, label);
    byId("play").onclick = () => scene.paused ? scene.play() : scene.pause();
    byId("scrub").oninput = ({ target }) => {
        scene.pause();
        scene.seek(target.value * scene.period);
    };
    (function follow() {
        const time = scene.period ? scene.time % scene.period : 0;
        if (!scene.paused) byId("scrub").value = time / (scene.period || 1);
        byId("clock").value = `${time.toFixed(1)} / ${scene.period.toFixed(1)} s`;
        requestAnimationFrame(follow);
    })();
}

function wireOrbit() {
    let [turn, tilt] = [0, 0];
    scene.onpointerdown = (event) => scene.setPointerCapture(event.pointerId);
    scene.onpointermove = (event) => {
        if (!scene.hasPointerCapture(event.pointerId)) return;
        turn -= 0.3 * event.movementX;
        tilt = Math.min(Math.max(tilt + 0.3 * event.movementY, -60), 60);
        scene.lookFrom(turn, tilt);
    };
}

function wireAdding() {
    const add = (name) => useShapes([...shapes, name]);
    byId("add").onsubmit = (event) => {
        event.preventDefault();
        if (byId("words").value.trim()) add(`text:${byId("words").value}`);
        byId("words").value = "";
    };
    byId("builtin").onchange = ({ target }) => {
        add(`shape:${target.value}`);
        target.value = "";
    };
    byId("open").onclick = () => byId("files").click();
    byId("files").onchange = ({ target }) => useFiles(target.files);
    for (const type of ["dragover", "dragleave", "drop"]) {
        addEventListener(type, (event) => {
            event.preventDefault();
            document.body.classList.toggle("dragging", type === "dragover");
            if (type === "drop" && event.dataTransfer.files.length) useFiles(event.dataTransfer.files);
        });
    }
}

addChoices("effects", OFFERED_EFFECTS, (name) => setOption("effect", name), (name) => effects.find((effect) => effect.name === name).help);
addChoices("looks", Object.keys(LOOKS), (name) => {
    for (const key of Object.values(LOOKS).flatMap(Object.keys)) setOption(key, LOOKS[name][key]);
});
addChoices("pages", ["dark", "light", "chequered"], (name) => byId("stage").dataset.page = name);
SLIDERS.forEach(addSlider);
options.filter(({ key }) => !["shape", "effect", "part"].includes(key)).forEach(addOption);
wireTransport();
wireOrbit();
wireAdding();
byId("copy").onclick = async () => {
    await navigator.clipboard.writeText(byId("code").textContent);
    byId("copy").textContent = "Copied";
};
for (const type of ["ready", "reduce"]) {
    scene.addEventListener(type, () => say(`${scene.count.toLocaleString("en")} particles, drawn by the ${scene.activeRenderer === "cpu" ? "processor" : "GPU"}`));
}
scene.addEventListener("error", (event) => say(event.message, true));
useShapes(shapes);
