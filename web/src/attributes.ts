// The element's attributes, as options and as properties.

/** Each option's attribute, and its key. */
export const OPTION_OF = new Map(ATTRIBUTE_OPTIONS.split(" ").map((key) => [key.replace(/[._]/g, "-"), key]));

/** Between spaces or commas; quotes keep words together. */
export function splitShapes(list: string): string[] {
    return Array.from(
        list.matchAll(/[\s,]*(?:(text:)?(["'])(.*?)\2|(text:\S*|\S*[^\s,]))/gs),
        ([, prefix = "", , quoted, bare = prefix + quoted]) => bare,
    );
}

/** "key=value; key=value" */
export function splitOptions(list: string | null): Record<string, string> {
    return Object.fromEntries(Array.from((list ?? "").matchAll(/([^\s;=]+)\s*=?\s*([^;]*)/g), ([, key, value]) => [key, value.trim()]));
}

/** A framework makes a new array or object at each render, which must not load the scene again. */
export function isSame(a: unknown, b: unknown): boolean {
    if (a instanceof URL && b instanceof URL) return a.href === b.href;
    const isPlain = (value: unknown): value is Record<string, unknown> => Array.isArray(value) || value?.constructor === Object;
    if (a === b || !isPlain(a) || !isPlain(b)) return Object.is(a, b);
    const keys = Object.keys(a);
    return keys.length === Object.keys(b).length && keys.every((key) => isSame(a[key], b[key]));
}

/** What to set, to go from one group of options to another. */
export function changesBetween(old: object, next: object): Record<string, unknown> {
    const [before, after] = [old, next] as Record<string, unknown>[];
    return Object.fromEntries(Object.keys({ ...before, ...after }).filter((key) => !isSame(before[key], after[key])).map((key) => [key, after[key]]));
}

export function reflect(element: Element, name: string, value: unknown): void {
    if (value === undefined || value === null) element.removeAttribute(name);
    else element.setAttribute(name, String(value as string));
}
