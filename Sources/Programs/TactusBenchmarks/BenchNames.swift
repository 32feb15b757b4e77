/// Album and artist names in many scripts. Each title ends in a unique number, so it misses the text caches.
enum BenchNames {
    private static let works: [(title: String, artist: String)] = [
        ("The Planets", "Gustav Holst"),
        ("Картинки с выставки", "Модест Мусоргский"),
        ("Das wohltemperierte Klavier, Buch I: Präludium und Fuge in C-Dur", "Johann Sebastian Bach"),
        ("荒城の月", "滝廉太郎"),
        ("Prélude à l’après-midi d’un faune", "Claude Debussy"),
        ("زوروني كل سنة مرة", "سيد درويش"),
        ("Maple Leaf Rag", "Scott Joplin"),
        ("Ελληνικοί χοροί", "Νίκος Σκαλκώτας"),
        ("Symphony No. 9 in E minor, “From the New World”", "Antonín Dvořák"),
        ("二泉映月", "华彦钧"),
        ("Le quattro stagioni", "Antonio Vivaldi"),
        ("הבה נגילה", "אברהם צבי אידלסון"),
        ("고향의 봄", "홍난파"),
    ]

    static func name(_ number: Int) -> (title: String, artist: String) {
        let work = works[number % works.count]
        return ("\(work.title) \(number)", work.artist)
    }
}
