// Which tab each option is on. One that is not named here goes to "More", on the tab of its section.
import { OPTIONS } from "../model/options.js";
import type { Tab } from "../model/selection.js";

export interface OptionGroup {
    tab: Tab;
    title: string;
    keys: string[];
    /** Of the chosen step, and not of the layer or the scene. */
    isOfStep?: boolean;
    isFolded?: boolean;
}

const group = (tab: Tab, title: string, keys: string, rest: Partial<OptionGroup> = {}): OptionGroup =>
    ({ tab, title, keys: keys.split(" ").filter((key) => OPTIONS.some((option) => option.key === key)), ...rest });

const NAMED = [
    group("Style", "Essentials", "color background count loop period"),
    group("Motion", "Timing", "duration stagger spread easing reverse", { isOfStep: true }),
    group("Motion", "Flight", "turbulence turbulence_size swirl reach bounce wind origin", { isOfStep: true }),
    group("Motion", "Colour and light in flight", "edge.glow edge.color life.color life.size life.opacity life.glow", { isOfStep: true, isFolded: true }),
    group("Motion", "Trail", "shed trail.style trail.life trail.turbulence trail.color trail.glow trail.wind", { isFolded: true }),
    group("Motion", "The whole layer", "static spin drift delay stagger_image", { isFolded: true }),
    group("Look", "Colour", "color gradient brightness opacity look at_rest"),
    group("Look", "Particles", "count size size_variation sparkle sprite softness"),
    group("Look", "Light", "lighting light.azimuth light.elevation light.shadow"),
    group("Camera", "View", "camera.zoom camera.azimuth camera.elevation camera.orbit camera.frame"),
    group("Camera", "Lens", "camera.fov camera.depth_of_field camera.focus camera.edge_blur motion_blur"),
    group("Scene", "Picture", "background bloom exposure grain fog"),
    group("Scene", "This layer", "scale position rotation share sizing"),
    group("Scene", "Layout", "layout margin gap", { isFolded: true }),
    group("Scene", "Floor", "floor.style floor.color floor.shadow floor.reflection floor.size floor.dots", { isFolded: true }),
    group("Scene", "On a web page", "pointer.radius pointer.wake pointer.burst", { isFolded: true }),
    group("Sound", "Beat", "bpm audio_start"),
];

/** These are pictures, lists or the timeline itself. */
const ELSEWHERE = /^(preset|effect|solo|lead|rest|hold|start|audio|keys\..*|react\..*)$/;
const TAB_OF_SECTION: Partial<Record<string, Tab>> = { Step: "Motion", Life: "Motion", Look: "Look", Body: "Look", Camera: "Camera", "Keys and sound": "Sound" };

const unnamed = OPTIONS.filter(({ key, section }) => section !== "Shape" && section !== "Animation" && !ELSEWHERE.test(key) && !NAMED.some(({ keys }) => keys.includes(key)));

export const GROUPS = [...NAMED, ...[...new Set(NAMED.map(({ tab }) => tab))].flatMap((tab) => {
    const keys = unnamed.filter(({ section, scope }) => (TAB_OF_SECTION[section] ?? "Scene") === tab && scope !== "STEP_ONLY").map(({ key }) => key);
    return keys.length ? { tab, title: "More", keys, isFolded: true, isOfStep: false } : [];
})];
