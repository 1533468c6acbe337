/** TeslaMate counts its cars in 16 bits. */
export const MAX_TESLAMATE_ID = 32_767;

/**
 * The id in each car's topics, of which no two are alike. A car has the one that it keeps, or else its own.
 * Where another car keeps that, it takes the id that the other has left free.
 */
export function topicIds(
  vehicleIds: Iterable<number>,
  kept: ReadonlyMap<number, number>,
): Map<number, number> {
  const keepers = new Map([...kept].map(([vehicleId, id]) => [id, vehicleId]));
  const free = (id: number): number => {
    const keeper = keepers.get(id);
    return keeper === undefined ? id : free(keeper);
  };
  return new Map([...vehicleIds].map((vehicleId) => [vehicleId, kept.get(vehicleId) ?? free(vehicleId)]));
}
