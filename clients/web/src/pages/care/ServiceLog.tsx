import { Text } from '@mantine/core';
import type { Reminder, ServiceRecord } from '@voltrail/client';
import { ConfirmButton, FormButton, Loaded, Panel, useAction, useApi, useFormat, usePaging } from '../../kit';
import { type CarProps, Detail, Item, Items, joined, wholeDistance } from './parts';
import { SERVICE_FIELDS, todayIn } from './service-fields';

export function LogService({ vehicle_id, reminder }: { vehicle_id: number; reminder?: Reminder }) {
  const format = useFormat();
  const currency = useApi('settings.get', {}).data?.currency;
  const create = useAction('services.create', { success: 'Service logged' });
  return (
    <FormButton
      subtle={Boolean(reminder)}
      label={reminder ? 'Mark done' : 'Log a service'}
      title="Log a service"
      submitLabel="Save"
      fields={SERVICE_FIELDS}
      initial={{ title: reminder?.title, done_on: todayIn(format), currency }}
      onSubmit={(values) => create.mutateAsync({ ...values, vehicle_id, reminder_id: reminder?.id })}
    />
  );
}

function Actions({ service }: { service: ServiceRecord }) {
  const update = useAction('services.update', { success: 'Service saved' });
  const remove = useAction('services.delete', { success: 'Service deleted' });
  const service_id = service.id;
  return (
    <>
      <FormButton
        subtle
        label="Edit"
        title="Edit the service"
        submitLabel="Save"
        fields={SERVICE_FIELDS}
        initial={service}
        onSubmit={(_, changes) => update.mutateAsync({ ...changes, service_id })}
      />
      <ConfirmButton
        danger
        question={`Delete “${service.title}” from the log?`}
        onConfirm={() => remove.mutate({ service_id })}
      >
        Delete
      </ConfirmButton>
    </>
  );
}

export function ServiceLog({ vehicle_id, mayChange }: CarProps) {
  const format = useFormat();
  const { input, visible, pager } = usePaging({ vehicle_id });
  const services = useApi('services.list', input);
  const total = useApi('services.costs', { vehicle_id }).data;
  return (
    <Panel title="Service log" actions={mayChange && <LogService vehicle_id={vehicle_id} />}>
      {total && total.costs.length > 0 && (
        <Text size="sm">
          {format.costs(total.costs)} in all
          {total.unpriced_service_count > 0 &&
            `, and ${format.count(total.unpriced_service_count, 'service')} without a cost`}
        </Text>
      )}
      <Loaded query={services} empty="No service has been logged yet.">
        {(rows) => (
          <Items label="Services">
            {visible(rows).map((service) => (
              <Item
                key={service.id}
                title={service.title}
                actions={mayChange && <Actions service={service} />}
              >
                <Detail>
                  {joined([
                    format.date(service.done_on),
                    service.odometer_m !== null && wholeDistance(format, service.odometer_m),
                    service.cost !== null && format.money(service.cost, service.currency),
                  ])}
                </Detail>
                <Detail>{service.notes}</Detail>
              </Item>
            ))}
          </Items>
        )}
      </Loaded>
      {pager(services.data)}
    </Panel>
  );
}
