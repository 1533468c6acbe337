export { Bars } from './Bars';
export { TimeChart } from './TimeChart';
