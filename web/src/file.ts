// A file's content. An exported page's is bytes, since WebKit reads no Blob in a page from disk.
export type FileContent = Blob | Uint8Array<ArrayBuffer>;

export const isFile = (value: unknown): value is FileContent => value instanceof Blob || value instanceof Uint8Array;

export async function bytesIn(file: FileContent): Promise<Uint8Array<ArrayBuffer>> {
    return file instanceof Blob ? new Uint8Array(await file.arrayBuffer()) : file;
}

/** Its first bytes, as text. */
export async function startOf(file: FileContent, size: number): Promise<string> {
    return new TextDecoder().decode(await bytesIn(file.slice(0, size)));
}
