import { Loaded, Page, Sections, useApi } from '../../kit';
import { RepairEdits } from './RepairEdits';
import { RepairLetters } from './RepairLetters';
import { RepairRecompute } from './RepairRecompute';
import { RepairReport } from './RepairReport';

export default function Repair() {
  const me = useApi('users.me');
  return (
    <Page
      title="Repair"
      subtitle="Edits are kept beside the recorded signals. They survive recomputing and can be undone."
    >
      <Loaded query={me}>
        {({ role }) => (
          <Sections
            tabs={[
              { value: 'report', label: 'Report', content: <RepairReport /> },
              { value: 'edits', label: 'Edits', content: <RepairEdits /> },
              { value: 'recompute', label: 'Recompute', content: <RepairRecompute /> },
              ...(role === 'admin'
                ? [{ value: 'dead-letters', label: 'Dead letters', content: <RepairLetters /> }]
                : []),
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}
