import { DAY, HOUR, MILLISECOND, MINUTE, type Micros } from '../../domain/time.js';
import { between, type CarState, report, setConnectivity, wakeUp } from './state.js';

const DOWNLOAD: Micros = 20 * MINUTE;
const INSTALL_MINUTES = 25;
/** How long the owner leaves an update waiting. */
export const OWNER_DELAY: Micros = 30 * HOUR;

export const NO_UPDATE = {
  SoftwareUpdateVersion: ' ',
  SoftwareUpdateDownloadPercentComplete: 0,
  SoftwareUpdateInstallationPercentComplete: 1,
  SoftwareUpdateExpectedDurationMinutes: INSTALL_MINUTES,
};

/** Versions are year.week.patch, and never go back. */
export function versionAt(time: Micros, after = '0.0'): string {
  const year = new Date(time / MILLISECOND).getUTCFullYear();
  const week = 1 + Math.floor((time - Date.UTC(year, 0) * MILLISECOND) / (7 * DAY));
  const [lastYear = 0, lastWeek = 0, lastPatch = 0] = after.split('.').map(Number);
  const isNewer = year * 100 + week > lastYear * 100 + lastWeek;
  return isNewer ? `${year}.${week}.3` : `${lastYear}.${lastWeek}.${lastPatch + 1}`;
}

export function scheduleNextUpdate(car: CarState): void {
  car.nextUpdateAt = car.now + Math.round(between(car, 18, 40) * 24) * HOUR;
}

/** Null while the update has to wait for a drive or a charge to end. */
export function updateDueAt(car: CarState): Micros | null {
  if (car.trip || car.charge || car.leaveAt !== null) return null;
  return car.update?.until ?? car.nextUpdateAt;
}

export function advanceUpdate(car: CarState): void {
  const { update, now } = car;
  wakeUp(car);
  if (!update) {
    const version = versionAt(now, String(car.values.Version));
    car.update = { version, status: 'downloading', until: now + DOWNLOAD };
    report(car, { SoftwareUpdateVersion: version, SoftwareUpdateDownloadPercentComplete: 1 });
  } else if (update.status === 'downloading') {
    car.update = { ...update, status: 'available', until: now + OWNER_DELAY };
    report(car, { SoftwareUpdateDownloadPercentComplete: 100 });
  } else if (update.status === 'installing') {
    car.update = null;
    report(car, { ...NO_UPDATE, Version: update.version });
    scheduleNextUpdate(car);
  } else {
    car.update = { ...update, status: 'installing', until: now + INSTALL_MINUTES * MINUTE };
    report(car, { SoftwareUpdateInstallationPercentComplete: 10 });
    setConnectivity(car, 'offline');
  }
}
