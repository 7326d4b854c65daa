// Makes the view that the user has turned to the camera.
import { cameraDistance, framedAngle, view } from "../engine/preview.js";
import { layerField } from "./fields.js";
import { gesture, type Recipe } from "./store.js";

export function keepView(): void {
    const [turn, tilt, approach] = view.value;
    if (!turn && !tilt && !approach) return;
    const read = (key: string, automatic: number) => Number(layerField(key, 0).value.replace("auto", String(automatic)));
    const writing = (key: string, value: number) => layerField(key, 0).write(Number(value.toFixed(3)));
    const angles = [
        ...turn ? [writing("camera.azimuth", read("camera.azimuth", framedAngle("azimuth")) + turn)] : [],
        ...tilt ? [writing("camera.elevation", Math.min(Math.max(read("camera.elevation", framedAngle("elevation")) + tilt, -90), 90))] : [],
    ];
    const change = gesture("The camera");
    const apply = (recipes: Recipe[]) => change((draft, before) => recipes.forEach((recipe) => recipe(draft, before)));

    // An automatic distance depends on the angles, so the zoom also undoes that.
    const distance = cameraDistance();
    apply(angles);
    apply([...angles, writing("camera.zoom", read("camera.zoom", 1) * 2 ** approach * (cameraDistance() / distance || 1))]);
    view.value = [0, 0, 0];
}
