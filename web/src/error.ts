/** In the order of mote_error_kind. */
export const errorKinds = [
    "", "argument", "memory", "io", "truncated", "format", "unsupported", "limit", "graphics", "cancelled", "pending",
] as const;

export interface MoteError extends Error {
    kind: (typeof errorKinds)[number];
}

export function failure(kind: MoteError["kind"], message: string): MoteError {
    return Object.assign(new Error(message), { kind });
}

/** Whatever was thrown, with `kind` unless it has one. */
export function asFailure(thrown: unknown, kind: MoteError["kind"] = "io"): MoteError {
    const error = thrown as Partial<MoteError>;
    return failure(error.kind ?? kind, error.message ?? String(thrown));
}
