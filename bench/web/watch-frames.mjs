/** In the page: `frameDone()` resolves, with the time, once the next picture is whole. */
export function watchFrames() {
    let resolveFrame;
    const { drawArrays } = WebGL2RenderingContext.prototype;
    const { putImageData } = CanvasRenderingContext2D.prototype;
    const { requestAnimationFrame } = window;
    window.frameDone = () => new Promise((resolve) => resolveFrame = resolve);
    window.requestAnimationFrame = (callback) => requestAnimationFrame((now) => callback(now, window.frameBegan = performance.now()));
    WebGL2RenderingContext.prototype.drawArrays = function (...args) {
        drawArrays.apply(this, args);
        if (this.getParameter(this.FRAMEBUFFER_BINDING) || !resolveFrame) return;
        const began = performance.now();
        this.readPixels(0, 0, 1, 1, this.RGBA, this.UNSIGNED_BYTE, new Uint8Array(4));
        resolveFrame({ at: performance.now(), issued: began });
        resolveFrame = undefined;
    };
    CanvasRenderingContext2D.prototype.putImageData = function (...args) {
        putImageData.apply(this, args);
        resolveFrame?.({ at: performance.now(), issued: performance.now() });
    };
}
