// Loads the worker. The page hears of an error that is reported, but not of a promise that is rejected.

import { load } from "./load";

load("worker").catch(reportError);
