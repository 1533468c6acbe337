import type { Me } from '@voltrail/client';
import {
  Activity,
  BatteryMedium,
  Bell,
  BookOpen,
  Car,
  ChartLine,
  Cog,
  DatabaseBackup,
  Download,
  KeyRound,
  Leaf,
  ListChecks,
  type LucideIcon,
  Luggage,
  MapPin,
  MessageCircle,
  NotebookText,
  Route,
  Server,
  Upload,
  UserRound,
  Workflow,
  Wrench,
  Zap,
} from 'lucide-react';
import { type ComponentType, lazy } from 'react';
import { type AiFeature, useAiFeatures, useMe } from '../kit';

export interface PageEntry {
  path: string;
  Component: ComponentType;
  /** Only pages with a label are in the menu. */
  label?: string;
  icon?: LucideIcon;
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

const forAdmins = (entry: PageEntry): PageEntry => ({ ...entry, allows: ({ role }) => role === 'admin' });
const forWriters = (entry: PageEntry): PageEntry => ({ ...entry, allows: ({ role }) => role !== 'viewer' });

/** Tells whether a page is there for this user. If the server names nobody, the pages say why. */
export function useAvailable(): (page: PageEntry) => boolean {
  const features = useAiFeatures() ?? [];
  const me = useMe();
  return ({ feature, allows }) => (!feature || features.includes(feature)) && (!me || !allows || allows(me));
}

export const SECTIONS: Record<string, PageEntry[]> = {
  Fleet: [
    page('/', () => import('../pages/fleet/Overview'), 'Overview', Car),
    page('/vehicles/:id', () => import('../pages/fleet/Vehicle')),
    page('/places', () => import('../pages/places/Places'), 'Places', MapPin),
    page('/alerts', () => import('../pages/alerts/Alerts'), 'Alerts', Bell),
    page('/automations', () => import('../pages/alerts/Automations'), 'Automations', Workflow),
  ],
  History: [
    page('/diary', () => import('../pages/history/Diary'), 'Diary', NotebookText),
    page('/drives', () => import('../pages/history/Drives'), 'Drives', Route),
    page('/drives/:id', () => import('../pages/history/Drive')),
    page('/charges', () => import('../pages/history/Charges'), 'Charges', Zap),
    page('/charges/:id', () => import('../pages/history/Charge')),
    page('/trips', () => import('../pages/history/Trips'), 'Trips', Luggage),
    page('/logbook', () => import('../pages/history/Logbook'), 'Logbook', BookOpen),
  ],
  Insight: [
    page('/battery', () => import('../pages/insight/Battery'), 'Battery', BatteryMedium),
    page('/energy', () => import('../pages/insight/Energy'), 'Energy', Leaf),
    page('/activity', () => import('../pages/insight/Activity'), 'Activity', Activity),
    page('/signals', () => import('../pages/insight/Signals'), 'Signals', ChartLine),
    { ...page('/helix', () => import('../pages/helix/Helix'), 'Helix', MessageCircle), feature: 'chat' },
  ],
  Data: [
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
