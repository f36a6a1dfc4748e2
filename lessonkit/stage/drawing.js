// Drawing one's own points. Each stroke goes to Python, which changes the table.

import { omit } from "./address.js";
import { all, fromTemplate, onClick, one } from "./dom.js";

export class Drawing {
  /** @type {string | null} */
  tool = null;
  /** Strokes that the server has yet to take, oldest first. @type {{ body: object, ring?: HTMLElement }[]} */
  strokes = [];
  /** The rings of those that it has taken. Each stays until a picture with its stroke comes. @type {Set<HTMLElement>} */
  rings = new Set();

  /** @param {import("./stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.box = one(stage.root, ".drawing");
    this.classes = one(this.box, "select");
    onClick(stage.root, "[data-draw]", () => this.choose(this.tool ? null : "add"));
    onClick(this.box, "[data-tool]", ({ dataset }) => this.choose(dataset.tool));
    onClick(this.box, "[data-undo]", () => this.send({ tool: "undo" }));
  }

  /** `offer` is absent where the scene has no panel to draw on. @param {DrawingOffer | null} [offer] */
  load(offer) {
    one(this.stage.root, "[data-draw]").hidden = !offer;
    if (!offer) return this.choose(null);
    const chosen = this.classes.value;
    if (JSON.stringify(offer.classes) !== JSON.stringify([...this.classes.options].map(({ value }) => value))) {
      this.classes.replaceChildren(...offer.classes.map((name) => new Option(name, name, false, name === chosen)));
    }
    for (const part of all(this.box, "[data-classes]")) part.hidden = !offer.classes.length;
    one(this.box, "button[data-undo]").disabled = !offer.undo;
  }

  /** @param {string | null} tool */
  choose(tool) {
    this.tool = tool;
    this.box.hidden = !tool;
    this.stage.element.classList.toggle("drawing-on", Boolean(tool));
    one(this.stage.root, "[data-draw]").ariaPressed = String(Boolean(tool));
    for (const button of all(this.box, "[data-tool]")) button.ariaPressed = String(button.dataset.tool === tool);
  }

  /** Returns what to do when the pointer is lifted. @param {import("./pointer.js").Pointer} pointer @param {number[]} from */
  stroke(pointer, from) {
    const start = pointer.point(from);
    const label = this.classes.value;
    const reach = [pointer.view.unitsIn("x", 20), pointer.view.unitsIn("y", 20)];
    return (/** @type {number[]} */ to) => {
      const ring = pointer.view.canvas.appendChild(fromTemplate(this.stage.root, "stroke"));
      const [left, top] = this.tool === "add" || this.tool === "move" ? to : from;
      Object.assign(ring.style, { left: `${left}px`, top: `${top}px` });
      this.send({ tool: this.tool, label, start, end: pointer.point(to), reach }, ring);
    };
  }

  /** A scene is being asked for. Returns what to do when it comes. */
  expect() {
    const rings = [...this.rings];
    return () => rings.forEach((ring) => this.rings.delete(ring) && ring.remove());
  }

  /** Each stroke is made on the table that the one before it left. @param {object} body @param {HTMLElement} [ring] */
  async send(body, ring) {
    const { stage, strokes } = this;
    if (strokes.push({ body, ring }) > 1) return;
    stage.element.ariaBusy = "true";
    const said = [], drawnOn = stage.wanted.dataset;
    for (; strokes.length; strokes.shift()) {
      const [before, [stroke]] = [stage.wanted, strokes];
      const response = await stage.host.fetch("draw", stage.page.slug, before, { body: stroke.body });
      const { dataset, notice, problem } = await response.json();
      said.push(problem ?? notice);
      if (stroke.ring) this.rings.add(stroke.ring);
      if (!dataset || dataset === before.dataset || stage.wanted.dataset !== before.dataset) continue;
      const tableMenus = Object.keys(stage.wanted).filter((name) => !(name in stage.page.labels));
      stage.wanted = { ...omit(stage.wanted, tableMenus), dataset };
      stage.settings.findTables();
    }
    if (stage.closing.signal.aborted) return;
    stage.notify(said.findLast(Boolean) ?? "");
    // On a busy server, asking afresh at each stroke would go to the back of the queue each time.
    if (stage.wanted.dataset === drawnOn) stage.askInTurn();
    else stage.ask();
  }
}
