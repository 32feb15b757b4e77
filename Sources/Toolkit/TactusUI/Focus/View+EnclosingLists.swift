extension View {
    /// The scroll views that contain this view, innermost first.
    final var enclosingScrollViews: [ScrollView] { selfAndAncestors.dropFirst().compactMap { $0 as? ScrollView } }

    /// Creates the rows just outside the visible area of each enclosing list, so that the focus can move to them.
    final func prepareAdjacentRows() {
        for scrollView in enclosingScrollViews { scrollView.makeRowsBeyondEdges() }
    }
}
