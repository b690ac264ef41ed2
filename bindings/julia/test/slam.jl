@testset "a slam in steps follows exact odometry" begin
    walked = walk(Environment("forest"); frames = 40, seed = 3)
    slam = step!(Slam(walked; slam_frames = 1000))
    @test !Cogmap.isdone(slam) && Cogmap.progress(slam).total_frames == 40
    found = run!(slam; progress = false)
    travelled = hypot((walked.poses[1:2, end] - walked.poses[1:2, 1])...)
    @test hypot(found["poses"][1:2, end]...) ≈ travelled atol = 0.05
    @test found["keyframes"][[1, end]] == [1, 40] && found["components"] == [1]
    @test Dataset(slam).poses == found["poses"]
end
