import type { MergeListener } from '../timeline/hooks.js';

export const mergeDriveLinks: MergeListener = async (tx, { kind, fromId, intoId }) => {
  if (kind !== 'drive' || intoId === null) return;
  await tx.query('update drive_links set drive_id = $2 where drive_id = $1', [fromId, intoId]);
};
