import type { Platform } from '../../../platform/platform.js';
import type { Signals } from '../../../signals/index.js';
import type { Settings } from '../../accounts/index.js';
import { NO_VEHICLE } from './bill.js';
import { type Call, CallLog } from './call-log.js';
import { Meter, type MonthUsage } from './meter.js';

/** Keeps track of what passes between the install and Tesla. */
export class Usage {
  private readonly meter: Meter;
  private readonly calls: CallLog;

  constructor(private readonly services: Platform & Signals & { settings: Settings }) {
    this.meter = new Meter(services);
    this.calls = new CallLog(services);
    services.intake.onStreamed((batch) => this.meter.addSignals(batch));
  }

  record(call: Call): void {
    const now = this.services.clock.now();
    this.meter.add(call.vehicleId ?? NO_VEHICLE, call.billing ?? 'free', 1, now);
    this.calls.add(call, now);
  }

  month(): Promise<MonthUsage> {
    return this.meter.month();
  }

  async flush(): Promise<void> {
    await this.meter.flush();
    await this.calls.flush();
  }
}
