import TactusCore

/// The group opacity of a view, which fades its layers as a whole so that none shows through another.
///
/// Layers that overlap are flattened into one image, which is cached for the next step of the fade. The others only
/// have their opacity changed.
package struct Fader {
    /// The cached images, each with its layers relative to the image's origin, so that it stays valid while they move.
    private var pictures: [(layers: [Layer], picture: Surface)] = []

    package init() {}

    package mutating func fade(_ layers: ArraySlice<Layer>, to alpha: Double) -> [Layer] {
        let earlier = pictures
        pictures = []
        var faded: [Layer] = []
        for pile in Self.overlappingGroups(in: layers) {
            guard pile.members.count > 1 else {
                faded.append(layers[pile.members[0]])
                continue
            }
            var local = pile.members.sorted().map { layers[$0] }
            for index in local.indices { local[index].move(x: -pile.bounds.x, y: -pile.bounds.y) }
            let picture =
                earlier.first { $0.layers == local }?.picture ?? Surface.flattening(local, size: pile.bounds.size)
            pictures.append((local, picture))
            faded += Layer.bands(of: picture, in: pile.bounds)
        }
        for index in faded.indices { faded[index].alpha *= alpha }
        return faded
    }

    /// The layers' indices, grouped so that no group's bounds overlap another's.
    private static func overlappingGroups(in layers: ArraySlice<Layer>) -> [(members: [Int], bounds: PixelRect)] {
        var overlappingGroups: [(members: [Int], bounds: PixelRect)] = []
        for index in layers.indices {
            var members = [index]
            var bounds = layers[index].clip
            while let other = overlappingGroups.firstIndex(where: { !$0.bounds.intersection(bounds).isEmpty }) {
                let pile = overlappingGroups.remove(at: other)
                members += pile.members
                bounds = bounds.union(pile.bounds)
            }
            overlappingGroups.append((members, bounds))
        }
        return overlappingGroups
    }
}

extension Surface {
    /// Returns `layers` composited into one transparent image of `size`.
    package static func flattening(_ layers: [Layer], size: PixelSize) -> Surface {
        let picture = Surface(size: size, format: .translucent)
        picture.paint(layers, in: picture.bounds)
        return picture
    }
}
