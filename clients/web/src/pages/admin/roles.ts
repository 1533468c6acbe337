import type { Role } from '@voltrail/client';
import { optionsOf } from '../../kit';

export const ROLES = optionsOf<Role>({ viewer: 'Viewer', member: 'Member', admin: 'Admin' });
