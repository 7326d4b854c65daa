// What is inside the element: the picture, and the poster and children that stand in until it is drawn.
import { boxRules, CHILD_RULES, FILLS_BOX } from "./layout.js";

const STYLE = `${boxRules(":host", "#spacer")}:host([hidden]),[hidden]{display:none!important}`
    + `#picture,canvas,img,slot{${FILLS_BOX}}#picture{isolation:isolate}img{object-fit:contain}`
    + `slot{display:flex;flex-direction:column;align-items:center;justify-content:center}::slotted(*){${CHILD_RULES}}`;

let sheet: CSSStyleSheet | undefined;

const make = <Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes: Record<string, string> = {}) => {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
};

export class Shadow {
    /** The canvas goes in here. */
    readonly picture = make("div", { id: "picture", role: "img" });
    readonly #poster = make("img", { part: "poster", alt: "", hidden: "" });
    readonly #children = make("slot");

    constructor(host: HTMLElement, childrenChanged: () => void) {
        if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(STYLE);
        const root = host.attachShadow({ mode: "open" });
        root.adoptedStyleSheets = [sheet];
        root.append(make("div", { id: "spacer" }), this.#poster, this.picture, this.#children);
        this.#children.addEventListener("slotchange", childrenChanged);
    }

    /** An empty name marks the picture as decoration. */
    name(text: string): void {
        this.picture.setAttribute("aria-label", text);
        this.picture.setAttribute("aria-hidden", String(!text));
    }

    showStandIns(shows: boolean, poster: string | null, isLazy: boolean): void {
        this.#children.hidden = !shows;
        this.#poster.hidden = !shows || !poster;
        this.#poster.loading = isLazy ? "lazy" : "eager";
        if (poster && poster !== this.#poster.getAttribute("src")) this.#poster.src = poster;
    }

    /** The children inherit it. */
    showLoaded(fraction: number): void {
        this.#children.style.setProperty("--mote-loaded", String(fraction));
    }
}
