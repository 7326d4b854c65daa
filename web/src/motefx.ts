export { MoteScene } from "./element.js";
export type { Effect, Mesh, MeshPart, MoteError, MoteEvents, MoveOptions, Options, Picture, SceneOptions, Shape, State, StepOptions } from "./types.js";
