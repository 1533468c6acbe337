import type { Vehicle } from '../../../vehicles/index.js';
import type { Topics } from '../topics.js';
import { CONTROLS, KNOBS, type KnobName, type Setting, type Signals } from './catalogue.js';

const NAMES = Object.keys(KNOBS) as KnobName[];

/** Where controls are announced, shown and commanded. */
export class ControlTopics {
  /** Online while commands are heard. */
  readonly status: string;
  /** Where Voltrail tests what the broker does with the retain flag, and that it holds no message back. */
  readonly echo: string;
  readonly commands: string;

  constructor(private readonly topics: Topics) {
    this.status = `${topics.base}/controls/status`;
    this.echo = `${topics.base}/controls/echo`;
    this.commands = `${this.state('+', '+')}/set`;
  }

  of(vehicle: Vehicle, signals: Signals, unlocking: boolean): [topic: string, payload: string][] {
    const { topics } = this;
    const { id } = vehicle;
    const setting: Setting = {
      signals,
      unlocking,
      topics: (name) => ({ state_topic: this.state(id, name), command_topic: `${this.state(id, name)}/set` }),
      cabinTopic: topics.own(id, 'inside_temp'),
    };
    return [
      [topics.own(id, 'controls'), 'on'],
      ...NAMES.map((name): [string, string] => [this.state(id, name), KNOBS[name].state(signals) ?? 'None']),
      ...CONTROLS.map(({ component, key, config }): [string, string] => [
        topics.discovery(id, component, key),
        topics.describe(vehicle, `control_${key}`, config(setting), this.status),
      ]),
    ];
  }

  /** Every topic of a car's controls, with the marker last. */
  all(id: number): string[] {
    return [
      ...CONTROLS.map(({ component, key }) => this.topics.discovery(id, component, key)),
      ...NAMES.map((name) => this.state(id, name)),
      this.topics.own(id, 'controls'),
    ];
  }

  isRetained(): boolean {
    return true;
  }

  private state(id: number | '+', name: KnobName | '+'): string {
    return this.topics.own(id, `controls/${name}`);
  }
}
