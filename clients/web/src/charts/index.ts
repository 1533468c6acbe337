export { Bars } from './Bars';
export { type ChartSeries, TimeChart } from './TimeChart';
