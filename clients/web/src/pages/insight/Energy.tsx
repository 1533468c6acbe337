import { Sections } from '../../kit';
import { MonthSummary } from '../helix/Summary';
import { CostsTab } from './CostsTab';
import { DrainTab } from './DrainTab';
import { EfficiencyTab } from './EfficiencyTab';
import { LedgerTab } from './LedgerTab';
import { VehiclePage } from './VehiclePage';

export default function Energy() {
  return (
    <VehiclePage title="Energy" subtitle="Where it goes, and what it costs">
      {(scope) => (
        <>
          <MonthSummary vehicleId={scope.vehicle_id} />
          <Sections
            tabs={[
              { value: 'ledger', label: 'Ledger', content: <LedgerTab scope={scope} /> },
              { value: 'efficiency', label: 'Efficiency', content: <EfficiencyTab scope={scope} /> },
              { value: 'costs', label: 'Costs and savings', content: <CostsTab scope={scope} /> },
              { value: 'drain', label: 'Vampire drain', content: <DrainTab scope={scope} /> },
            ]}
          />
        </>
      )}
    </VehiclePage>
  );
}
