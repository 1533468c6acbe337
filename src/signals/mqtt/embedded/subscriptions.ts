import type { ISubscription, QoS } from 'mqtt-packet';

export interface Subscription {
  levels: string[];
  qos: QoS;
  id: number | undefined;
  /** It asked to be sent the retained messages. */
  replays: boolean;
}

const RETAINED_ALWAYS = 0;
const RETAINED_IF_NEW = 1;

function matches(filter: string[], topic: string[]): boolean {
  for (const [index, level] of filter.entries()) {
    if (index === 0 && topic[0]?.startsWith('$') && level !== topic[0]) return false;
    if (level === '#') return true;
    if (index >= topic.length || (level !== '+' && level !== topic[index])) return false;
  }
  return filter.length === topic.length;
}

/** What one MQTT 5 client has subscribed to, with the options that aedes does not keep. */
export class Subscriptions {
  /** Apart, since Home Assistant names every entity's topic, and those need no search. */
  private readonly exact = new Map<string, Subscription>();
  private readonly wildcards = new Map<string, Subscription>();

  add({ topic, qos, rh = RETAINED_ALWAYS }: ISubscription, id: number | undefined): void {
    const kept = /[#+]/.test(topic) ? this.wildcards : this.exact;
    const replays = rh === RETAINED_ALWAYS || (rh === RETAINED_IF_NEW && !kept.has(topic));
    kept.set(topic, { levels: topic.split('/'), qos, id, replays });
  }

  /** False if there was none. */
  remove(filter: string): boolean {
    return this.exact.delete(filter) || this.wildcards.delete(filter);
  }

  matching(topic: string): Subscription[] {
    const levels = topic.split('/');
    const found = [...this.wildcards.values()].filter((filter) => matches(filter.levels, levels));
    const exact = this.exact.get(topic);
    return exact ? [exact, ...found] : found;
  }
}
