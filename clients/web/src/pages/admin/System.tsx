import { Loaded, Page, Sections, useApi } from '../../kit';
import { DeadLetters } from './DeadLetters';
import { Health } from './Health';
import { VendorBill } from './VendorBill';

export default function System() {
  const me = useApi('users.me');
  return (
    <Page title="System">
      <Loaded query={me}>
        {({ role }) => (
          <Sections
            tabs={[
              { value: 'health', label: 'Health', content: <Health admin={role === 'admin'} /> },
              { value: 'bill', label: 'Tesla API bill', content: <VendorBill /> },
              ...(role === 'admin'
                ? [{ value: 'dead-letters', label: 'Dead letters', content: <DeadLetters /> }]
                : []),
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}
