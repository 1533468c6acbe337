import { Button, SimpleGrid, Stack } from '@mantine/core';
import { Link } from 'wouter';
import { Sections } from '../../kit';
import { BatteryHealth } from './BatteryHealth';
import { CapacityHistory } from './CapacityHistory';
import { ChargingCurve } from './ChargingCurve';
import { ChargingLosses } from './ChargingLosses';
import { Tyres } from './Tyres';
import { Updates } from './Updates';
import { type ScopeProps, VehiclePage } from './VehiclePage';

export default function Battery() {
  return (
    <VehiclePage title="Battery and tyres">
      {(scope) => (
        <Sections
          tabs={[
            { value: 'battery', label: 'Battery', content: <Pack scope={scope} /> },
            { value: 'tyres', label: 'Tyres', content: <Tyres scope={scope} /> },
            { value: 'software', label: 'Software', content: <Updates scope={scope} /> },
          ]}
        />
      )}
    </VehiclePage>
  );
}

function Pack({ scope }: ScopeProps) {
  return (
    <Stack>
      <BatteryHealth vehicleId={scope.vehicle_id} />
      <Button component={Link} href={`/care/battery/${scope.vehicle_id}`} variant="default" mr="auto">
        Battery report for a buyer
      </Button>
      <CapacityHistory scope={scope} />
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <ChargingCurve scope={scope} />
        <ChargingLosses scope={scope} />
      </SimpleGrid>
    </Stack>
  );
}
