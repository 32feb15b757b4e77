import TactusPreviews

extension ScreenFixture {
    private static var suiteFixtures: [ScreenFixture] = []

    /// Returns `self`, retained until a later call finds that its suite has ended.
    ///
    /// Call it on a fixture in a suite's stored property. Swift Testing releases a suite on another thread, and views
    /// must be deallocated on the main actor.
    package func retainForSuite() -> ScreenFixture {
        for index in Self.suiteFixtures.indices.reversed() where isKnownUniquelyReferenced(&Self.suiteFixtures[index]) {
            Self.suiteFixtures.remove(at: index)
        }
        Self.suiteFixtures.append(self)
        return self
    }
}
