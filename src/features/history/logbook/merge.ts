import type { MergeListener } from '../timeline/hooks.js';

/** Keeps both drives' notes and tags. Purposes that disagree are left for the user to decide, as tags. */
export const mergeLogbook: MergeListener = async (tx, { kind, vehicleId, fromId, intoId }) => {
  if (kind !== 'drive' || intoId === null) return;
  await tx.query(
    `update drives heir set
       notes = case when heir.notes = old.notes then heir.notes
         else nullif(concat_ws(E'\\n\\n', heir.notes, old.notes), '') end,
       tags = array(
         select tag from unnest(heir.tags || old.tags
           || case when heir.purpose <> old.purpose then array[heir.purpose, old.purpose] end
         ) with ordinality as merged (tag, position) group by tag order by min(position)),
       purpose = case when heir.purpose <> old.purpose then null else coalesce(heir.purpose, old.purpose) end
     from drives old
     where heir.vehicle_id = $1 and heir.id = $3 and old.vehicle_id = $1 and old.id = $2`,
    [vehicleId, fromId, intoId],
  );
};
