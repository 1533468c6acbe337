import { battery } from './battery.js';
import { charges } from './charges.js';
import { printDashboard } from './dashboard.js';
import { drive } from './drive.js';
import { drives } from './drives.js';
import { overview } from './overview.js';
import { server } from './server.js';
import { sleep } from './sleep.js';
import { statistics } from './statistics.js';

const PAGES = { overview, drives, drive, charges, battery, sleep, statistics, server };

/** Each dashboard's JSON, by its path in the repository. */
export const DASHBOARD_FILES: Record<string, string> = Object.fromEntries(
  Object.entries(PAGES).map(([name, page]) => [
    `deploy/grafana/generated/${name}.json`,
    printDashboard(name, page),
  ]),
);
