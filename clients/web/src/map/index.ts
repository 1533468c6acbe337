export { MapView } from './MapView';
export { StreetSettings } from './StreetSettings';
export type { MapArea, MapCircle, MapId, MapMarker, MapProps, MapRoute, Position } from './types';
