// The stage owns a lesson's state, asks its host for the scene of that state, and plays it.
// It knows no lesson and no mathematics.

import { AddressWriter, KEPT_KEYS, lessonKeys, omit, pick, readAddress, refusalNotice, refusedKeys } from "./address.js";
import { SceneButtons } from "./buttons.js";
import { Clicker } from "./clicker.js";
import { all, applyTheme, onClick, one, setHtml, setText } from "./dom.js";
import { Dragging } from "./dragging.js";
import { Drawing } from "./drawing.js";
import { Film } from "./film.js";
import { at } from "./frames.js";
import { RunHistory } from "./history.js";
import { bindKeys, present } from "./keys.js";
import { Panels } from "./panels.js";
import { Pin } from "./pin.js";
import { Player } from "./player.js";
import { Quiz } from "./quiz.js";
import { ROOM } from "./room.js";
import { Scenes } from "./scenes.js";
import { SettingsRow } from "./settings.js";
import { Sharing } from "./sharing.js";
import { Story } from "./story.js";
import { bindTools, fitFormulas } from "./tools.js";
import { Training } from "./training.js";

export class Stage {
  /** The settings chosen, including those that the current view does not offer. @type {Query} */
  wanted = {};
  /** The host's latest reply, which may be news of a training or a problem. @type {Answer | null} */
  answer = null;
  /** The scene on screen. @type {Scene | null} */
  scene = null;
  /** The reply that is next to be drawn. @type {Answer | null} */
  incoming = null;
  /** Where the sweeps go once the scene has come. @type {{ query: Query, sweepsIn: (scene: Scene) => Record<string, string | number> } | null} */
  arrival = null;
  /** The request that is out. @type {AbortController | null} */
  asking = null;
  /** Handles that are ahead of the picture. @type {Record<string, number[]>} */
  moved = {};
  /** @type {HTMLElement[]} */
  slots = [];
  closing = new AbortController();
  scenesShown = 0;
  drawnAt = 0;
  /** Whether the request that is out is the link's own. */
  linked = false;
  presenting = false;
  /** Whether the presenter has asked for every control. */
  showsAll = false;
  unsent = false;
  dirty = false;
  refit = false;
  busy = false;

  /** @param {HTMLElement} root @param {Host} host @param {LessonPage} page */
  constructor(root, host, page) {
    this.root = root;
    this.host = host;
    this.page = page;
    this.element = one(root, '[data-testid="stage"]');
    const link = readAddress();
    this.display = pick(link, ["hide", ...KEPT_KEYS]);
    this.hidden = (link.hide ?? "").split(",").filter((name) => /^[a-z0-9_]+$/.test(name));
    this.address = new AddressWriter(() => this.addressed(), () => this.addressWritten());
    this.panels = new Panels(this);
    this.player = new Player(this);
    this.settings = new SettingsRow(this);
    this.scenes = new Scenes(this);
    this.story = new Story(this);
    this.sharing = new Sharing(this);
    this.drawing = new Drawing(this);
    this.dragging = new Dragging(this);
    this.quiz = new Quiz(this);
    this.training = new Training(this);
    this.film = new Film(this);
    this.history = new RunHistory(this);
    this.buttons = new SceneButtons(this);
    this.pin = new Pin(this, link);
    this.clicker = new Clicker(this);
    ROOM.attach(this);
    bindKeys(this);
    bindTools(this);
    present(this, link.present === "1");
    // An exercise starts where its link does, since its hidden controls cannot be set again.
    const opening = { ...page.start, ...pick(link, lessonKeys(link)) };
    onClick(root, "[data-reset]", () => (this.story.stop ? this.story.restart() : this.go(this.hidden.length ? opening : page.start)));
    if (this.clicker.arrive()) return;
    const { awaited } = this.pin;
    if (!this.story.follow(link)) this.follow(link, opening);
    this.pin.awaited = awaited;
    this.panels.enlarged = link.enlarge ?? "";
    this.clicker.arrived();
  }

  /** Take a link's view, and say what could not be honoured. @param {Query} link @param {Query} opening */
  follow(link, opening) {
    this.story.dress();
    this.go(opening, (scene) => {
      const refused = refusedKeys(link, scene);
      if (refused.length && !one(this.root, ".notice").textContent) this.notify(refusalNotice(link, refused));
      this.wanted = omit(this.wanted, refused);
      document.getElementById(location.hash.slice(1))?.scrollIntoView({ block: "center" });
      return { ...this.page.start, ...omit(link, refused) };
    });
    this.linked = true;
  }

  /** @param {string} name */
  hides(name) {
    return this.hidden.includes(name) || (!this.showsAll && this.story.stop?.controls.includes(name) === false);
  }

  /** Whether the hand has left off, so that work done ahead of need will not be felt. */
  get isAtRest() {
    return !(this.asking || this.dragging.scene || this.player.playing || this.player.gliding) && performance.now() > this.drawnAt + 200;
  }

  /** @param {boolean} on */
  showAll(on) {
    this.showsAll = on;
    this.element.classList.toggle("shows-all", on);
  }

  /** Lay the same scene out again, for a change in what is shown of it. */
  reload() {
    if (this.answer) this.settings.show(this.answer);
    if (!this.arrival) this.incoming ??= this.scene;
    this.scenes.guessSoon();
    this.redraw({ refit: true });
  }

  /** The sweeps of the view that a query names. @param {Query} query */
  sweepsNamedBy(query) {
    const { sweeps, labels } = this.page;
    return sweeps["view" in labels ? query.view : Object.keys(sweeps)[0]] ?? [];
  }

  /**
   * Set every control: those that the query leaves out go back to their defaults.
   * @param {Query} query @param {(scene: Scene) => Record<string, string | number>} [sweepsIn]
   */
  go(query, sweepsIn = () => query) {
    this.player.pause();
    this.film.forget();
    this.notify("");
    this.linked = false;
    this.moved = {};
    this.arrival = { query, sweepsIn };
    // A sweep matters to the host only when it has to tell which view is meant.
    this.wanted = omit(query, this.sweepsNamedBy(query));
    this.ask();
  }

  /** A setting has been changed. @param {string} name @param {string} text */
  choose(name, text) {
    this.wanted = this.wantedWith(name, text);
    this.linked = false;
    this.notify(this.history.noticeOf(name, this.wanted));
    this.film.expect(this.history.isIn(this.wanted));
    this.ask();
  }

  /** @param {string} name @param {string} text */
  wantedWith(name, text) {
    const { onPanel, labels } = this.page;
    const cleared = Object.keys(onPanel).filter((other) => onPanel[other] === name);
    // A table's own menus, such as its columns, mean nothing for another.
    const kept = name === "dataset" ? pick(this.wanted, Object.keys(labels)) : this.wanted;
    return this.history.after(name, { ...omit(kept, cleared), [name]: text });
  }

  /** A handle follows the hand at once. @param {string} name @param {number[]} point */
  place(name, point) {
    this.moved[name] = point;
    this.wanted[name] = point.join();
    if (!this.dragging.move()) this.set(name, point.join());
  }

  /** For a control that changes many times a second. @param {string} name @param {string} text */
  set(name, text) {
    this.wanted[name] = text;
    this.askInTurn();
  }

  /** As `ask`, but a request that is out is answered first. */
  askInTurn() {
    if (this.asking && !this.answer?.training) this.unsent = true;
    else this.ask();
  }

  async ask() {
    this.asking?.abort();
    this.dragging.end();
    this.scenes.stopGuessing();
    const asking = (this.asking = new AbortController());
    this.unsent = false;
    this.element.ariaBusy = "true";
    const clearRings = this.drawing.expect();
    const answer = await this.scenes.get(this.wanted, asking.signal).catch(() => this.unreadable());
    if (asking.signal.aborted) return;
    clearRings();
    if (answer.lacking && this.linked) return this.withoutOwnData(answer);
    this.answer = answer;
    if (answer.settings.view) this.wanted = { ...omit(this.wanted, answer.sweepNames), view: answer.settings.view };
    this.settings.show(answer);
    this.training.show(answer);
    if (answer.training) {
      this.address.soon();
      await this.training.meanwhile(answer, asking.signal);
      if (!asking.signal.aborted) this.ask();
      return;
    }
    this.asking = null;
    this.incoming = answer;
    if (this.unsent) this.ask();
    else this.scenes.guessSoon();
    this.redraw();
  }

  /** @returns {Answer} */
  unreadable() {
    const { settings = {}, controls = {} } = this.answer ?? {};
    return { settings, controls, sweepNames: [], aside: "", lacking: false, problem: "This picture could not be loaded. Check the connection, and reload the page." };
  }

  /** @param {Answer} answer */
  withoutOwnData({ settings }) {
    this.wanted = omit(pick({ ...this.wanted, ...pick(settings, ["view"]) }, Object.keys(this.page.labels)), ["dataset"]);
    this.notify("This link was made with a visitor's own data, which a link never carries, and which this tab does not hold. The lesson's data is shown.");
    this.ask();
  }

  /** One drawing at a time, always of the newest state, so caption and picture cannot part. */
  async redraw({ refit = false } = {}) {
    this.dirty = true;
    this.refit ||= refit;
    if (this.busy) return;
    this.busy = true;
    try {
      while (this.dirty && !this.closing.signal.aborted) {
        this.dirty = false;
        if (this.incoming) await this.load(this.incoming);
        if (this.scene) await this.draw(this.scene);
        if (!this.asking && !this.drawing.strokes.length && !this.dragging.scene && !this.incoming && !this.player.gliding && !this.film.isUnasked) this.element.ariaBusy = "false";
      }
    } finally {
      this.busy = false;
    }
  }

  /** @param {Answer | Scene} answer */
  async load(answer) {
    const isNew = answer !== this.scene;
    const scene = (this.scene = "panels" in answer ? answer : null);
    // A request that is out again is for where the learner has gone since.
    const arrival = this.asking ? null : this.arrival;
    this.incoming = null;
    if (!this.asking && !scene?.only) [this.moved, this.arrival] = [{}, null];
    setText(one(this.root, ".problem"), answer.problem ?? "");
    setHtml(one(this.root, ".aside"), answer.aside);
    this.drawing.load(scene?.drawing);
    this.root.classList.toggle("no-scene", !scene);
    if (!scene) {
      this.player.load([]);
      delete this.element.dataset.frame;
      return this.address.soon();
    }
    this.scenesShown += 1;
    await this.panels.load(scene.panels, this.story.stop);
    for (const [name, html] of Object.entries(scene.html)) all(this.root, `.${name}`).forEach((box) => setHtml(box, html));
    this.slots = all(this.root, ":is(.panel:not(.pinned), .caption, .formula) [data-slot]");
    this.player.load(scene.sweeps);
    if (arrival) this.player.want(arrival.sweepsIn(scene));
    this.story.load(scene, isNew);
    if (isNew || this.film.expected) this.film.load(scene);
    this.buttons.load(scene);
    if (arrival) this.pin.fetchAwaited();
    this.refit = true;
  }

  /** @param {Scene} scene */
  async draw(scene) {
    const position = scene.only ?? this.player.position;
    this.player.show(position);
    for (const slot of this.slots) setText(slot, at(scene.slots[slot.dataset.slot ?? ""], position) ?? "");
    if (this.film.isAhead) this.story.card.standBy({ holds: false, waiting: true, told: false });
    else this.story.draw(scene, position);
    this.history.draw();
    this.pin.draw(scene, position);
    if (this.refit) this.panels.fit(applyTheme(this.root));
    this.refit = false;
    await this.panels.draw(position);
    const frame = [this.scenesShown, ...Object.values(position)].join(":");
    if (frame !== this.element.dataset.frame) this.element.dataset.frame = frame;
    this.drawnAt = performance.now();
    this.address.soon();
  }

  /** The view on screen, or on its way, as a link spells it. @returns {Query} */
  get query() {
    const { settings = {}, sweepNames = [] } = this.answer ?? {};
    // The course's start would fill in a point that the link left out.
    const unset = Object.keys(pick(this.page.start, Object.keys(this.page.onPanel))).map((name) => [name, ""]);
    const sweeps = pick(this.arrival?.query ?? { ...this.player.spelled, ...this.film.heading }, sweepNames);
    return { ...settings, ...omit(Object.fromEntries(unset), Object.keys(settings)), ...sweeps };
  }

  /** What to share or save: the beat, or in Explore the whole view. */
  get link() {
    return { ...(this.story.link ?? this.query), ...this.layout };
  }

  /** The pinned frame and the enlarged panel. @returns {Query} */
  get layout() {
    return { ...this.pin.link, ...(this.panels.enlarged && { enlarge: this.panels.enlarged }) };
  }

  addressed() {
    if (!this.answer || (this.arrival && !this.answer.training) || !this.host.isShowing(this.page.slug)) return null;
    return { ...this.link, ...(this.presenting && { present: "1" }), ...this.display };
  }

  addressWritten() {
    fitFormulas(this.root);
    this.story.visited();
    this.sharing.refreshListings();
  }

  /** @param {string} text */
  notify(text) {
    setText(one(this.root, ".notice"), text);
  }

  close() {
    this.closing.abort();
    this.asking?.abort();
    this.address.cancel();
    this.player.pause();
    this.scenes.cancel();
    this.scenes.stopGuessing();
    this.dragging.close();
    this.panels.close();
  }
}
