import { SimpleGrid, Stack } from '@mantine/core';
import { BatteryHealth } from './BatteryHealth';
import { CapacityHistory } from './CapacityHistory';
import { ChargingCurve } from './ChargingCurve';
import { ChargingLosses } from './ChargingLosses';
import { VehiclePage } from './VehiclePage';

export default function Battery() {
  return (
    <VehiclePage title="Battery" subtitle="How much it holds, and how it charges">
      {(scope) => (
        <Stack>
          <BatteryHealth vehicleId={scope.vehicle_id} />
          <CapacityHistory scope={scope} />
          <SimpleGrid cols={{ base: 1, md: 2 }}>
            <ChargingCurve scope={scope} />
            <ChargingLosses scope={scope} />
          </SimpleGrid>
        </Stack>
      )}
    </VehiclePage>
  );
}
