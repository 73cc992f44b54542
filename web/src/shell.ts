// Everything around the picture, and what each key and button does.

import type { Director } from "./director";
import { setData } from "./dom";
import { Hud } from "./hud/hud";
import { type Run, Toolbar } from "./hud/toolbar";
import { Bindings, COMMAND_IDS } from "./input/bindings";
import { Devices, PRESSED } from "./input/devices";
import { ActionSender } from "./input/sender";
import { Walking } from "./input/walking";
import { Inspector } from "./inspector/inspector";
import type { Knockout } from "./knockouts";
import type { Send } from "./net/connection";
import { type Identity, keepName } from "./net/link";
import { QUALITY_CHOICES, QualityGovernor } from "./quality";
import { EngineeringScreen } from "./screens/engineering";
import { navigate } from "./screens/focus";
import { GarageScreen } from "./screens/garage";
import { BagWatch } from "./screens/garage-goods";
import { Menu, type MenuPage } from "./screens/menu";
import { toast } from "./screens/notice";
import type { Preferences } from "./screens/options";
import { Result } from "./screens/result";
import { Transport } from "./screens/transport";
import { type Moment, ownPerson, type Session, variable } from "./session";
import { Sound } from "./sound/sound";
import { keep, recall } from "./storage";
import type { Picture } from "./view";
import type { PanelUpdate } from "./wire";

/** A gamepad's B. */
const BACK = "button1";
const NOW_HOST = "The host has left. You are now the host.";
const NO_LONGER_HOST = "Another tab is the host now.";

export class Shell {
  readonly inspector: Inspector;
  private readonly bindings = new Bindings();
  private readonly sound = new Sound();
  private readonly devices: Devices;
  private readonly walking: Walking;
  private readonly sender: ActionSender;
  private readonly quality: QualityGovernor;
  private readonly hud: Hud;
  private readonly toolbar: Toolbar;
  private readonly transport: Transport;
  private readonly result: Result;
  private readonly menu: Menu;
  private readonly garage: GarageScreen;
  private readonly engineering: EngineeringScreen;
  private readonly bag = new BagWatch();
  private session: Session | null = null;
  /** It waits for a drawn frame, since a tab in the background would miss it. */
  private roleNews = "";
  /** Kept over a reload, which leaves the pause in force. */
  private pausedForMenu = recall("pausedForMenu", "sessionStorage") === true;
  /** As last told. The role may have changed while the tab was away. */
  private host = recall("host", "sessionStorage");

  constructor(
    picture: Picture,
    private readonly director: Director,
    identity: Identity,
    private readonly send: Send,
  ) {
    const { bindings, run } = this;
    const chosen = QUALITY_CHOICES.find((one) => one === recall("quality")) ?? "auto";
    this.quality = new QualityGovernor((level) => picture.setQuality(level), chosen);
    this.sender = new ActionSender(send);
    this.devices = new Devices(bindings, {
      pressed: (input, fromPad) => this.press(input, fromPad),
      changed: () => this.drive(),
    });
    this.walking = new Walking(director.look, bindings, (control) => this.devices.amount(control));
    this.hud = new Hud(picture, bindings, run);
    this.toolbar = new Toolbar(run);
    this.transport = new Transport(send, run, (vehicle) => director.watch(vehicle));
    this.result = new Result(bindings, run);
    this.inspector = new Inspector(send);
    this.menu = new Menu(bindings, this.preferences(identity), {
      resume: () => this.resume(),
      request: (message) => {
        send(message);
        this.resume();
      },
      restart: (template) => this.restart(template),
    });
    this.garage = new GarageScreen(send);
    this.engineering = new EngineeringScreen(send, bindings);
    const layers = [
      this.hud,
      this.devices.touch,
      this.transport,
      this.result,
      this.toolbar,
      this.engineering,
      this.garage,
      this.inspector,
      this.menu,
    ];
    document.body.append(...layers.map((layer) => layer.element));
  }

  get lookingBack(): boolean {
    return this.devices.amount("lookBack") > PRESSED;
  }

  /** Call it whenever the session changes, and with null when there is none. */
  join(session: Session | null): void {
    if (session?.scene !== this.session?.scene) this.inspector.askAgain();
    this.session = session;
    this.sender.forget();
    this.sound.setConnected(session !== null);
    if (session) {
      this.noteRole(session.status.host);
      return;
    }
    this.menu.hide();
    this.garage.show(null, "");
    this.engineering.show(null);
  }

  showPanel({ panel, view }: PanelUpdate): void {
    if (panel === "engineering" && view?.kind !== "garage") this.engineering.show(view);
    if (panel === "garage" && view?.kind !== "engineering")
      this.garage.show(view, this.session?.actors.get(view?.vehicle?.id ?? "")?.name ?? "");
  }

  poll(): void {
    this.drive();
  }

  update(moment: Moment, knockouts: readonly Knockout[], seconds: number): void {
    const { session, subject, view } = moment;
    if (view.cut) this.sender.forget();
    if (this.roleNews) toast(this.roleNews);
    this.roleNews = "";
    this.quality.measure(seconds);
    this.sound.update(moment, knockouts);
    this.hud.update(moment, knockouts);
    this.toolbar.update(this.sound.muted);
    this.transport.update(moment);
    this.result.update(moment);
    this.inspector.update(moment);
    this.engineering.update();
    this.bag.update(variable(moment, "inventory.bag"), view.cut || this.garage.shown);
    const person = ownPerson(moment);
    const driving = subject && (subject === session.status.vehicle || subject === person?.vehicle);
    const doing = driving ? "drive" : subject === person?.id ? "walk" : "watch";
    const role = session.replaying ? "replay" : doing;
    this.bindings.role = session.replaying ? "watch" : doing;
    if (!this.covered) this.walking.update(seconds);
    document.body.classList.toggle("peopled", person !== undefined);
    const beneath = this.garage.shown ? "panel" : this.result.shown ? "result" : role;
    setData(document.body, "screen", this.menu.shown ? "menu" : beneath);
    const hints = session.actors.get(subject ?? "")?.manner?.hints ?? [];
    const flying = hints.some(({ controls }) => controls.includes("vehicle.pitch+"));
    document.body.classList.toggle("flying", flying);
    document.body.classList.toggle("side-panel", this.inspector.shown || this.engineering.shown);
  }

  /** Whether a screen has the controls. */
  private get covered(): boolean {
    return this.menu.shown || this.garage.shown;
  }

  private drive(): void {
    if (!this.session?.status.player || this.session.replaying) return;
    const amount = (control: string) => (this.covered ? 0 : this.walking.amount(control));
    this.sender.update(this.session.status.actions, amount, performance.now());
  }

  private press(input: string, fromPad: boolean): boolean {
    if (this.menu.controls.capture(input, fromPad)) return true;
    if (this.garage.shown && !this.menu.shown) return this.pressInGarage(input);
    if (this.menu.shown ? navigate(this.menu.element, input) : this.transport.press(input)) return true;
    if (fromPad && this.result.shown && navigate(this.result.element, input)) return true;
    const control = this.bindings.controlFor(input);
    if (!control && !this.covered && !this.inspector.shown) return this.engineering.press(input);
    const command = COMMAND_IDS.find((id) => id === control && id !== "lookBack");
    if (command) this.run(command);
    return command !== undefined;
  }

  private pressInGarage(input: string): boolean {
    if (navigate(this.garage.element, input)) return true;
    const leaving =
      input === BACK || ["menu", "interaction.use+"].includes(this.bindings.controlFor(input) ?? "");
    if (leaving) this.garage.close();
    return leaving;
  }

  private readonly run: Run = (command) => {
    if (!this.session) return;
    const { host, paused } = this.session.status;
    switch (command) {
      case "menu":
      case "help":
        if (this.menu.shown) this.closeMenu();
        else this.openMenu(this.session, command === "help" ? "Controls" : "Play");
        break;
      case "pause":
        if (host) this.send({ type: "pause", paused: !paused });
        else toast("Only the host can pause.");
        break;
      case "restart":
        // Not during a match, where the key is too easily hit by a hand that is driving.
        if (host && this.result.shown) this.restart();
        break;
      case "switch":
      case "recover":
        if (this.session.roaming && !this.menu.shown) this.send({ type: command });
        break;
      case "camera":
        this.director.nextCamera();
        toast(`Camera: ${this.director.cameraName}`);
        break;
      case "next":
      case "previous":
        this.director.watchNext(command === "next" ? 1 : -1);
        break;
      case "mute":
        this.sound.setMuted(!this.sound.muted);
        break;
      case "inspector":
        this.inspector.toggle();
        break;
      case "engineering":
        this.engineering.toggle();
        break;
    }
  };

  private openMenu(session: Session, page: MenuPage): void {
    const { host, paused } = session.status;
    this.pauseForMenu(host && (paused ? this.pausedForMenu : session.alone));
    if (this.pausedForMenu) this.send({ type: "pause", paused: true });
    this.menu.show(session, page);
  }

  private closeMenu(): void {
    if (this.pausedForMenu && this.session?.status.host) this.send({ type: "pause", paused: false });
    this.pauseForMenu(false);
    this.menu.hide();
  }

  /** Whatever paused the game: a phone has no other way to go on. A replay has its own button. */
  private resume(): void {
    if (!this.session?.replaying) this.pauseForMenu(true);
    this.closeMenu();
  }

  private pauseForMenu(paused: boolean): void {
    this.pausedForMenu = paused;
    keep("pausedForMenu", paused, "sessionStorage");
  }

  private noteRole(host: boolean): void {
    if (host === this.host) return;
    if (this.host !== null) this.roleNews = host ? NOW_HOST : NO_LONGER_HOST;
    this.host = host;
    keep("host", host, "sessionStorage");
    if (this.session && this.menu.shown) this.menu.show(this.session, "Play");
  }

  private restart(template?: string): void {
    this.send({ type: "restart", template });
    this.closeMenu();
  }

  private preferences(identity: Identity): Preferences {
    return {
      name: () => identity.name,
      rename: (name) => {
        identity.name = name;
        keepName(name);
        this.send({ type: "rename", name });
      },
      quality: () => this.quality.choice,
      setQuality: (choice) => {
        this.quality.choose(choice);
        keep("quality", choice);
      },
      muted: () => this.sound.muted,
      setMuted: (muted) => this.sound.setMuted(muted),
    };
  }
}
