@testset "worlds" begin
    @test render(forest, dataset.poses[:, 1:4]; height = 16) == dataset.frames[:, :, :, 1:4]
    @test size(render(forest, dataset.poses[:, 1]; height = 4, width = 6)) == (3, 6, 4)
    @test follow(forest, dataset.poses[:, 1:5]; size = 8).poses ≈ dataset.poses[:, 1:5]
    (; image, extent) = top_view(forest; pixels_per_block = 1)
    @test size(image) == (3, extent[2] - extent[1], extent[4] - extent[3])
end

const ROOM = (
    extent = [0, 10, 0, 10],
    blocks = Dict("it's red" => (colour = (200, 40, 40.0), solid = true)),
    shapes = [Dict(:box => "it's red", :x => [6, 7], :y => 0:8:8, :z => [0, 3])],
)

@testset "a world from a named tuple, and its free space" begin
    room = Environment(ROOM)
    @test render(room, [3, 4, 0]) == render(Environment(describe(room).source), [3, 4, 0])
    @test is_free(room, [5.5 6.5 6.5; 4 4 9]) == [true, false, true]
    @test is_free(room, (5.5, 4); radius = 0.6) === false
end

@testset "an agent stops at a wall" begin
    room = Environment(ROOM)
    agent = Agent(room; height = 6, width = 8, radius = 0.5)
    @test reset!(agent, (4, 2, 0)).pose == [4, 2, 0]
    (; frame, pose, odometry, collided) = step!(agent, (3, 0, 1))
    @test collided && pose ≈ [5.5, 2, 1] && odometry ≈ [1.5, 0, 1]
    @test frame == render(room, pose; height = 6, width = 8)
    @test reset!(agent).pose != pose
    @test_throws "cannot stand" reset!(agent, (6.5, 2, 0))
end
