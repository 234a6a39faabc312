// Lets a blended material leave out the faces that are turned one way.

// One pass blends its triangles in no useful order. To keep front wires on top, draw "Back" with a
// lower render priority and "Front" as its next pass.
uniform int sides : hint_enum("Both", "Front", "Back") = 0;

bool wire_draws_side(bool front) {
	return sides != (front ? 2 : 1);
}
