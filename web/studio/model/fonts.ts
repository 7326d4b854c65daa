// The fonts that come with the studio. One that is used is copied into the project, so that its text is the same on any machine.
import { ownFile } from "../engine/module.js";
import { type Asset, assetOf, type Project } from "./project.js";

export const isStudioFont = (name: string): boolean => STUDIO_FONTS.includes(name);

export const studioFont = async (name = STUDIO_FONTS[0]): Promise<Asset> => assetOf(name, await ownFile(`gallery/${name}`));

/** Returns its name. */
export function shareFont({ assets }: Project, font: Asset): string {
    assets[font.file.name] ??= font;
    return font.file.name;
}
