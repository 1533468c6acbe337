import { Sections } from '../../kit';
import { MileageTab } from './MileageTab';
import { StatesTab } from './StatesTab';
import { TyresTab } from './TyresTab';
import { UpdatesTab } from './UpdatesTab';
import { VehiclePage } from './VehiclePage';

export default function Activity() {
  return (
    <VehiclePage title="Activity" subtitle="What the car has been doing">
      {(scope) => (
        <Sections
          tabs={[
            { value: 'mileage', label: 'Mileage', content: <MileageTab scope={scope} /> },
            { value: 'states', label: 'States', content: <StatesTab scope={scope} /> },
            { value: 'tyres', label: 'Tyres', content: <TyresTab scope={scope} /> },
            { value: 'updates', label: 'Software updates', content: <UpdatesTab scope={scope} /> },
          ]}
        />
      )}
    </VehiclePage>
  );
}
