import { WebSocket } from 'ws';
import type { RawSignal } from '../../domain/signals/index.js';
import { toMicros } from '../../domain/time.js';
import type { Certificate } from './certificate.js';
import { acknowledgedBy, encodeFrame } from './frames.js';
import type { Vehicle } from './vehicle.js';

/** What a car keeps while it has no connection. */
const MOST_BUFFERED = 5_000;
const REDIAL_MS = 250;

export interface Dialling {
  /** The loopback port behind the configured name. No other address is ever dialled. */
  port(): number;
  onAcknowledged?(signals: RawSignal[]): void;
}

/** A car's connection to its telemetry server. It sends a frame again and again until it is acknowledged. */
export class CarSocket {
  /** Why the last attempt to connect failed. */
  fault: string | null = null;
  private readonly waiting = new Map<string, { bytes: Uint8Array; signals: RawSignal[] }>();
  private socket: WebSocket | null = null;
  private redial: NodeJS.Timeout | undefined;
  private awake = false;
  private frames = 0;

  constructor(
    private readonly vehicle: Vehicle,
    private readonly identity: Certificate,
    private readonly dialling: Dialling,
  ) {}

  get unacknowledged(): number {
    return this.waiting.size;
  }

  setAwake(awake: boolean): void {
    this.awake = awake;
    this.adjust();
  }

  /** Signals of one instant. */
  send(signals: RawSignal[]): void {
    const txid = `simulated-${String(++this.frames).padStart(9, '0')}`;
    const bytes = encodeFrame(this.vehicle.car.vin, txid, toMicros(String(signals[0]?.ts)), signals);
    this.waiting.set(txid, { bytes, signals });
    const [oldest = ''] = this.waiting.keys();
    if (this.waiting.size > MOST_BUFFERED) this.waiting.delete(oldest);
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(bytes);
    else this.adjust();
  }

  close(): void {
    clearTimeout(this.redial);
    this.socket?.removeAllListeners('close').terminate();
  }

  /** A car that falls asleep first waits for its acknowledgements. */
  private adjust(): void {
    const { config } = this.vehicle.stream;
    const wanted = config && (this.awake || this.waiting.size > 0);
    if (!wanted) this.socket?.close();
    else if (!this.socket && !this.redial) this.dial(config);
  }

  private dial({ hostname, ca }: { hostname: string; ca: string }): void {
    const headers = { host: hostname, version: '1.2.0', 'x-network-interface': 'cellular' };
    const options = { ...this.identity, ca, servername: hostname, headers };
    const socket = new WebSocket(`wss://127.0.0.1:${this.dialling.port()}/`, options);
    this.socket = socket;
    socket.on('error', (error) => {
      this.fault = error.message;
    });
    socket.on('open', () => {
      this.fault = null;
      for (const { bytes } of this.waiting.values()) socket.send(bytes);
    });
    socket.on('message', (reply: Buffer) => {
      const txid = acknowledgedBy(reply) ?? '';
      const frame = this.waiting.get(txid);
      if (!frame) return;
      this.waiting.delete(txid);
      this.dialling.onAcknowledged?.(frame.signals);
      this.adjust();
    });
    socket.on('close', () => {
      this.socket = null;
      this.redial = setTimeout(() => {
        this.redial = undefined;
        this.adjust();
      }, REDIAL_MS);
    });
  }
}
