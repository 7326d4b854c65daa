// The element's box. The same rules hold its place before the script arrives, so that nothing moves then.

/**
 * The box takes its size from a spacer inside it, as an image does from its picture: the full width and
 * 16:9 in a block, up to 960 pixels where it must shrink to fit, and whatever other CSS says.
 */
export const boxRules = (box: string, spacer: string): string =>
    `${box}{display:block;position:relative;overflow:hidden}`
    + `${spacer}{content:"";display:grid;grid-template-columns:minmax(0,960px);aspect-ratio:16/9}`;

export const FILLS_BOX = "position:absolute;inset:0;width:100%;height:100%";

/** For the children, which are centred in the box. */
export const CHILD_RULES = "max-width:100%;max-height:100%";

const WAITING = "mote-scene:not(:defined):not([hidden])";

/** In a layer, so that any of the page's own rules wins, as it does over the element's. */
export const WAITING_STYLE = `@layer motefx{${boxRules(WAITING, `${WAITING}::before`)}`
    // Bare text cannot be positioned, so it gets a row with no height.
    + `${WAITING}{display:grid;grid:max-content/minmax(0,1fr);grid-auto-rows:0}`
    + `${WAITING}>*{position:absolute;inset:0;margin:auto;width:fit-content;height:fit-content;${CHILD_RULES}}}`;
