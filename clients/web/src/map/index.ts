export { MapView } from './MapView';
export type { MapCircle, MapMarker, Position } from './types';
