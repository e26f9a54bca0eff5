// The views, in the order of their tabs. The first that is offered is the one that opens.
//
// A view has:
//   name, title        for the URL and for its tab
//   scene(context)     what `canvas.js` draws, or else a `notice` or a `list`
//   open(id, context)  what a double click does
// and may have:
//   isOffered(data)    whether it has a tab
//   fields             the parts of the state that its form asks for
//   aside(context)     the panel, while no code is selected
//   heading(context)   what stands at the top of the panel
//   selection(context) the id to select, in place of that in the URL
//   press(key, context) what a key does
//   owns(id)           whether a selection is one of its own boxes, and no code
//   hidesChips         true if it draws no edges of the graph
//   hidesTests         true to get the chip that brings them in

import concepts from "views/concepts.js";
import { path, reach } from "views/flows.js";
import { checks, routes } from "views/lists.js";
import map from "views/map.js";
import neighbours from "views/neighbours.js";
import tour from "views/tour.js";

export default [reach, map, neighbours, routes, tour, path, checks, concepts];
