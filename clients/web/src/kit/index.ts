export { api, restUrl } from './api';
export { ConfirmButton } from './ConfirmButton';
export { type Column, DataTable } from './DataTable';
export { DeleteButton, describeMissing } from './DeleteButton';
export { DownloadLink } from './DownloadLink';
export { Form, FormButton } from './Form';
export { type AiFeature, useAiFeature, useAiFeatures } from './features';
export {
  type Changes,
  chosenIn,
  type Field,
  type Fields,
  type FormValues,
  labelIn,
  type Options,
  optionsOf,
  shownWhen,
  type Values,
  WEEKDAYS,
  YES_OR_NO,
} from './fields';
export { useFilters } from './filters';
export { type Format, sentence, useFormat } from './format';
export { intlOptions } from './intl-options';
export { useKeptScroll } from './kept-scroll';
export { Empty, Loaded } from './Loaded';
export { Page, Panel, Sections, StateBadge, Stats } from './layout';
export { LiveUpdates, useLive, useStreamStatus } from './live';
export { IfMayChange, useLevel, useMayChange } from './may';
export { useMe } from './me';
export { keysOf, listOf, numberOf, recordOf, scalarOf, textOf } from './narrow';
export { useNow } from './now';
export { parseNumber, writeNumber } from './numbers';
export { PagedTable } from './PagedTable';
export { Providers } from './Providers';
export { MAIN_LIST, usePaging } from './paging';
export { useParam, withQuery } from './params';
export { useAction, useApi } from './queries';
export { messageOf, restRefusal } from './refusals';
export { SearchBox } from './SearchBox';
export { saveText } from './save-text';
export {
  changedCron,
  cronOf,
  describeCron,
  describeDays,
  describeTime,
  SCHEDULE_FIELDS,
  scheduleValues,
  withoutSchedule,
} from './schedule';
export { search } from './search';
export { namesNobody } from './session';
export { useSignOut } from './sign-out';
export { ToPaste } from './ToPaste';
export { markShown, toast } from './toasts';
export { chosenUnits, type Quantity, UNIT_CHOICES, type Unit, type UnitSetting } from './units';
export { VehiclePicker, VehiclesPicker } from './VehiclePicker';
export {
  carName,
  useFirstVehicles,
  useFleet,
  useVehicle,
  useVehicleNames,
  VehicleName,
  VehicleNames,
} from './vehicles';
export { instantAt, wallClock } from './zones';
