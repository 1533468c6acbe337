import type { Me } from '@voltrail/client';
import {
  BatteryMedium,
  Bell,
  Car,
  ChartColumn,
  ChartLine,
  Cog,
  Coins,
  DatabaseBackup,
  Download,
  HeartHandshake,
  KeyRound,
  ListChecks,
  type LucideIcon,
  MapPin,
  MessageCircle,
  NotebookText,
  PlugZap,
  Server,
  Upload,
  UserRound,
  Workflow,
  Wrench,
} from 'lucide-react';
import { type ComponentType, lazy } from 'react';
import { useLocation } from 'wouter';
import { type AiFeature, useAiFeatures, useMe } from '../kit';

export interface PageEntry {
  path: string;
  Component: ComponentType;
  /** Only pages with a label are in the menu. */
  label?: string;
  icon?: LucideIcon;
  /** It has one of the tabs at the foot of a phone's screen. */
  tab?: true;
  /** The menu's entry through which it is reached. */
  under?: string;
  /** The page exists only while this is on. */
  feature?: AiFeature;
  /** Who has a use for the page. By default, everybody. */
  allows?: (me: Me) => boolean;
}

function page(
  path: string,
  load: () => Promise<{ default: ComponentType }>,
  label?: string,
  icon?: LucideIcon,
): PageEntry {
  return { path, Component: lazy(load), label, icon };
}

const tab = (entry: PageEntry): PageEntry => ({ ...entry, tab: true });
const under = (path: string, entry: PageEntry): PageEntry => ({ ...entry, under: path });
const forAdmins = (entry: PageEntry): PageEntry => ({ ...entry, allows: ({ role }) => role === 'admin' });
const forWriters = (entry: PageEntry): PageEntry => ({ ...entry, allows: ({ role }) => role !== 'viewer' });

/** Tells whether a page is there for this user. If the server names nobody, the pages say why. */
export function useAvailable(): (page: PageEntry) => boolean {
  const features = useAiFeatures() ?? [];
  const me = useMe();
  return ({ feature, allows }) => (!feature || features.includes(feature)) && (!me || !allows || allows(me));
}

export const SECTIONS: Record<string, PageEntry[]> = {
  Everyday: [
    tab(page('/', () => import('../pages/fleet/Overview'), 'Home', Car)),
    under(
      '/',
      page('/vehicles/:id', () => import('../pages/fleet/Vehicle')),
    ),

    tab(page('/diary', () => import('../pages/history/Diary'), 'Diary', NotebookText)),
    under(
      '/diary',
      page('/drives', () => import('../pages/history/Drives')),
    ),
    under(
      '/diary',
      page('/drives/:id', () => import('../pages/history/Drive')),
    ),
    under(
      '/diary',
      page('/charges', () => import('../pages/history/Charges')),
    ),
    under(
      '/diary',
      page('/charges/:id', () => import('../pages/history/Charge')),
    ),
    under(
      '/diary',
      page('/trips', () => import('../pages/history/Trips')),
    ),
    under(
      '/diary',
      page('/trips/:id', () => import('../pages/history/Trip')),
    ),
    under(
      '/diary',
      page('/roads', () => import('../pages/history/Roads')),
    ),
    under(
      '/diary',
      page('/logbook', () => import('../pages/history/Logbook')),
    ),

    tab(page('/statistics', () => import('../pages/insight/Statistics'), 'Statistics', ChartColumn)),
    page('/energy', () => import('../pages/insight/Moved')),
    page('/activity', () => import('../pages/insight/Moved')),

    tab(page('/alerts', () => import('../pages/alerts/Alerts'), 'Alerts', Bell)),
    page('/charging', () => import('../pages/charging/Charging'), 'Charging', PlugZap),
    page('/automations', () => import('../pages/alerts/Automations'), 'Automations', Workflow),
    page('/places', () => import('../pages/places/Places'), 'Places', MapPin),
    page('/prices', () => import('../pages/prices/Prices'), 'Prices', Coins),

    page('/care', () => import('../pages/care/Care'), 'Care', HeartHandshake),
    page('/care/battery/:id', () => import('../pages/care/BatteryReport')),
    page('/battery', () => import('../pages/insight/Battery'), 'Battery and tyres', BatteryMedium),
    { ...page('/helix', () => import('../pages/helix/Helix'), 'Helix', MessageCircle), feature: 'chat' },
  ],
  Data: [
    page('/signals', () => import('../pages/insight/Signals'), 'Signals', ChartLine),
    forWriters(page('/import', () => import('../pages/data/Import'), 'Import', Upload)),
    page('/export', () => import('../pages/data/Export'), 'Export', Download),
    forAdmins(page('/backups', () => import('../pages/data/Backups'), 'Backups', DatabaseBackup)),
    forWriters(page('/repair', () => import('../pages/data/Repair'), 'Repair', Wrench)),
  ],
  Manage: [
    forWriters(page('/setup', () => import('../pages/setup/Setup'), 'Set-up', ListChecks)),
    page('/settings', () => import('../pages/admin/Settings'), 'Settings', Cog),
    page('/access', () => import('../pages/admin/Access'), 'Access', KeyRound),
    page('/system', () => import('../pages/admin/System'), 'System', Server),
    {
      ...page('/account', () => import('../pages/sign-in/Account'), 'Your account', UserRound),
      allows: ({ mode }) => mode === 'login',
    },
  ],
};

const folderOf = (path: string): string => `/${path.split('/')[1]}`;

/** The path of the menu's entry for the page that is shown. */
export function useCurrentEntry(): string {
  const folder = folderOf(useLocation()[0]);
  const pages = Object.values(SECTIONS).flat();
  return pages.find(({ path }) => folderOf(path) === folder)?.under ?? folder;
}
