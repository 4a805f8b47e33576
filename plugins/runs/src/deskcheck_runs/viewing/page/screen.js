// One desktop's live picture, through noVNC.

import RFB from "./novnc/core/rfb.js";

const MODIFIER = /^(Shift|Control|Alt|Meta|OS|CapsLock|NumLock)/;

// The desktop repeats no key itself, and ignores a press of one that is down: so let it up first.
function releaseIfRepeated({ repeat, code, key, target }) {
  if (repeat && !MODIFIER.test(code)) target.dispatchEvent(new KeyboardEvent("keyup", { code, key }));
}

export class Screen {
  #holder;
  #onChange;
  #rfb = null;
  #closed = Promise.resolve();

  name = null; // of the desktop that it is connected to, or connecting
  isLive = false;

  constructor(holder, onChange) {
    this.#holder = holder;
    this.#onChange = onChange;
    holder.addEventListener("keydown", releaseIfRepeated, { capture: true });
  }

  connect(name, { viewOnly }) {
    this.#rfb?.disconnect();
    const url = new URL(`screens/${name}`, location.href.replace(/^http/, "ws"));
    const frame = document.createElement("div");
    frame.style.height = "100%";
    this.#holder.replaceChildren(frame);
    const rfb = new RFB(frame, url.href);
    Object.assign(rfb, { viewOnly, scaleViewport: true, qualityLevel: 9, background: "none" });
    [this.#rfb, this.name, this.isLive] = [rfb, name, false];

    let canvas = null;
    rfb.addEventListener("connect", () => {
      canvas = frame.querySelector("canvas");
      this.isLive = true;
      if (!viewOnly && document.activeElement === document.body) rfb.focus();
      this.#onChange();
    });
    this.#closed = new Promise((resolve) => rfb.addEventListener("disconnect", resolve)).then(() => {
      if (this.#rfb !== rfb) return;
      [this.#rfb, this.name, this.isLive] = [null, null, false];
      canvas?.removeAttribute("style");
      this.#holder.replaceChildren(canvas ?? ""); // the last picture stays
      this.#onChange();
    });
  }

  // Resolves once the server has had all the input that was sent.
  disconnect() {
    this.#rfb?.disconnect();
    return this.#closed;
  }

  focus() {
    this.#rfb?.focus();
  }
}
