import { Text } from '@mantine/core';
import type { Vehicle } from '@voltrail/client';
import { MapPin, MapPinOff } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { carName, useApi } from '../../kit';
import { type MapMarker, MapView } from '../../map';
import { type Live, numberOf, placeOf, textOf } from './readings';

export function Whereabouts({ vehicle, live }: { vehicle: Vehicle; live: Live }): ReactNode {
  const here = placeOf(live.Location?.value) ?? placeOf(vehicle);
  const { data: place, refetch } = useApi('locations.ofVehicle', { vehicle_id: vehicle.id });
  // The name is asked for again about every kilometre.
  const cell = here && `${here.latitude.toFixed(2)} ${here.longitude.toFixed(2)}`;
  useEffect(() => {
    if (cell) void refetch({ cancelRefetch: false });
  }, [cell, refetch]);
  if (!here)
    return (
      <section className="car-card car-place" data-empty aria-label="Place">
        <MapPinOff size={24} />
        <Text size="sm">Its place is not known yet</Text>
      </section>
    );
  const heading = numberOf(live, 'GpsHeading');
  const markers: MapMarker[] = [{ ...here, id: 'car', kind: 'car', label: carName(vehicle), heading }];
  const goal = vehicle.state === 'driving' && placeOf(live.DestinationLocation?.value);
  if (goal) {
    const label = textOf(live, 'DestinationName') ?? 'Destination';
    markers.push({ ...goal, id: 'destination', kind: 'destination', label });
  }
  const near = place?.town ? `Near ${place.town}` : place && 'Far from any town';
  return (
    <section className="car-card car-place" aria-label="Place">
      <div className="car-map">
        <MapView label="Where the car is" height="100%" markers={markers} follow="car" />
      </div>
      <div className="car-address">
        <MapPin size={16} />
        <Text size="sm" fw={600} truncate>
          {place?.geofence ?? near ?? '…'}
        </Text>
      </div>
    </section>
  );
}
