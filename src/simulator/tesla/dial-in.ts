import { groupBy } from '../../domain/group-by.js';
import { DAY } from '../../domain/time.js';
import { CLIENT_AUTH, issueCertificate } from '../../platform/certificates.js';
import { systemClock } from '../../platform/clock.js';
import { CarSocket, type Dialling } from './car-socket.js';
import type { Certificate } from './certificate.js';
import { isStreamable } from './frames.js';
import type { SignalSink } from './traffic.js';
import type { Vehicle } from './vehicle.js';

/** The extended key usage by which Tesla's authorities mark a car. */
const CAR = '1.3.6.1.4.1.49279.2.5.1';

// TLS checks certificates by the real time, whatever the simulator's clock says.
const validity = (): { now: number; lifetime: number } => ({ now: systemClock.now(), lifetime: 365 * DAY });

/** Stands in for the authority behind the cars' certificates. */
export function carAuthority(): Promise<Certificate> {
  return issueCertificate({ ...validity(), name: 'Tesla Motors Product Issuing CA', authority: true });
}

export function carCertificate(vin: string, issuer: Certificate): Promise<Certificate> {
  return issueCertificate({ ...validity(), name: vin, issuer, usages: [CLIENT_AUTH, CAR] });
}

/** A socket for each car, and the sink that sends what the cars stream through them. */
export async function dialIn(
  vehicles: Iterable<Vehicle>,
  issuer: Certificate,
  dialling: Dialling,
): Promise<{ sockets: Map<string, CarSocket>; sink: SignalSink }> {
  const sockets = new Map<string, CarSocket>();
  for (const vehicle of vehicles) {
    const { vin } = vehicle.car;
    sockets.set(vin, new CarSocket(vehicle, await carCertificate(vin, issuer), dialling));
  }
  const sink: SignalSink = async (signals) => {
    for (const instant of groupBy(signals, ({ vin, ts }) => `${vin} ${ts}`).values()) {
      const socket = sockets.get(String(instant[0]?.vin));
      const readings = instant.filter(isStreamable);
      if (readings.length > 0) socket?.send(readings);
      // A car sends no such signal: it only opens and closes its socket.
      const link = instant.findLast(({ field }) => field === 'Connectivity');
      if (link) socket?.setAwake(link.value === 'CONNECTED' || link.value === 'online');
    }
  };
  return { sockets, sink };
}
