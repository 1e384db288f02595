// The bridge is the only way from the interface to Go.

export * from "./api.gen";
export * from "./desktop";
export { Failure, inWindow, problemOf } from "./transport";
